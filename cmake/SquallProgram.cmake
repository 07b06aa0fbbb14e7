# squall_record_programs(<target>) gives each executable that links the target a generated source
# file, from which its reports learn its own version, commit, compiler and flags.

function(squall_record_programs target)
  get_property(is_deferred GLOBAL PROPERTY SQUALL_RECORDS_PROGRAMS)
  if(NOT is_deferred) # The executables are known only when the whole project has been read.
    set_property(GLOBAL PROPERTY SQUALL_RECORDS_PROGRAMS ON)
    cmake_language(DEFER DIRECTORY ${CMAKE_SOURCE_DIR} CALL squall_record_folder ${CMAKE_SOURCE_DIR})
    set(header ${CMAKE_BINARY_DIR}/squall-programs/source_info.hpp)
    set(record ${CMAKE_COMMAND} -DSOURCE=${CMAKE_SOURCE_DIR} -DVERSION=${CMAKE_PROJECT_VERSION} -DPATHS=.
               -DOUTPUT=${header} -DNAMESPACE=program_info -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/SourceInfo.cmake)
    add_custom_target(squall_program_info COMMAND ${record} BYPRODUCTS ${header} VERBATIM)
  endif()
  add_dependencies(${target} squall_program_info)
  set(is_users "$<AND:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>,$<NOT:$<BOOL:$<TARGET_PROPERTY:SQUALL_OWN>>>>")
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_SOURCES
               "$<${is_users}:${CMAKE_BINARY_DIR}/squall-programs/$<TARGET_PROPERTY:NAME>-$<CONFIG>.cpp>")
endfunction()

function(squall_record_folder folder)
  get_directory_property(flags DIRECTORY ${folder} DEFINITION CMAKE_CXX_FLAGS)
  set(by_config "")
  foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
    string(TOUPPER ${config} name)
    get_directory_property(more DIRECTORY ${folder} DEFINITION CMAKE_CXX_FLAGS_${name})
    string(APPEND by_config "$<$<CONFIG:${config}>:${more}>")
  endforeach()
  get_directory_property(id DIRECTORY ${folder} DEFINITION CMAKE_CXX_COMPILER_ID)
  get_directory_property(release DIRECTORY ${folder} DEFINITION CMAKE_CXX_COMPILER_VERSION)
  get_directory_property(version DIRECTORY ${folder} DEFINITION PROJECT_VERSION)
  if(NOT version)
    set(version unknown)
  endif()

  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(NOT type STREQUAL "EXECUTABLE")
      continue()
    endif()
    set(own "$<TARGET_PROPERTY:${target},COMPILE_FLAGS> $<JOIN:$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>, >")
    file(GENERATE OUTPUT "${CMAKE_BINARY_DIR}/squall-programs/${target}-$<CONFIG>.cpp" CONTENT
"#include <squall/app/detail/program_build.hpp>
#include \"source_info.hpp\"

const squall::detail::ProgramBuild squall::detail::program_build{
    \"${version}\", program_info::commit, program_info::source, \"${id} ${release}\",
    R\"flags(${flags} ${by_config} ${own})flags\"};
" CONDITION "$<COMPILE_LANGUAGE:CXX>" TARGET ${target})
  endforeach()

  get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    squall_record_folder(${child})
  endforeach()
endfunction()
