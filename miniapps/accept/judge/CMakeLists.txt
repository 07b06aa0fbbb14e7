# squall-judge needs neither Kokkos nor MPI. This folder is also a project of its own, which is how
# `pip install` builds it.
cmake_minimum_required(VERSION 3.25)
if(NOT PROJECT_NAME)
  project(SquallJudge LANGUAGES CXX)
  find_package(fmt REQUIRED)
  find_package(nlohmann_json 3.10 REQUIRED)
  find_package(tomlplusplus 3.3 REQUIRED)
endif()
cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../../..)

set(quantities_file ${root}/tools/squall_tools/report/quantities.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${quantities_file})
file(READ ${quantities_file} quantities)
configure_file(../contract/quantities_toml.hpp.in generated/squall_quantities_toml.hpp @ONLY)

set(library app/cli/settings.cpp app/cli/toml.cpp app/report/result.cpp io/files.cpp
            io/detail/paths.cpp runtime/error.cpp)
list(TRANSFORM library PREPEND ${root}/common/squall/)
add_executable(squall-judge main.cpp ../contract/clause.cpp ../contract/contract.cpp
               ../contract/quantities.cpp ../judging/standard.cpp ${library})
target_compile_features(squall-judge PRIVATE cxx_std_20)
# It runs on login nodes, whose processors may be of another kind.
set(flags ${SQUALL_FLAGS})
list(FILTER flags EXCLUDE REGEX "^-march|sanitize")
target_compile_options(squall-judge PRIVATE ${flags} -O1)
target_include_directories(squall-judge PRIVATE ${root}/common ${root}/miniapps
                           ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_include_directories(squall-judge SYSTEM PRIVATE
                           $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(squall-judge PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
