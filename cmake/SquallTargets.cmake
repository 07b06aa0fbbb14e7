# The compiler flags of the project's own code, and the helper that declares its targets.

include(CheckCXXCompilerFlag)

# Equal bits on every machine need every operation to be done as it is written, and no multiply-add
# to be contracted. Every target that links squall::core gets the EXACT flags too.
set(SQUALL_EXACT_FLAGS -fno-fast-math -fno-math-errno -ffp-contract=off)
set(SQUALL_EXACT_KERNEL_FLAGS "")
if(CMAKE_CXX_COMPILER_ID STREQUAL "IntelLLVM")
  list(PREPEND SQUALL_EXACT_FLAGS -fp-model=precise -Wno-overriding-option) # It is meant to be overridden.
endif()
# All code is position-independent, so that the libraries can go into shared ones, and so that one
# precompiled header fits every target.
set(SQUALL_FLAGS -Wall -Wextra ${SQUALL_EXACT_FLAGS} -fPIC -fno-semantic-interposition)
set(SQUALL_KERNEL_FLAGS "")
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # It changes no result, and lets a loop with a choice between two values use the vector units.
  list(APPEND SQUALL_FLAGS -fno-trapping-math)
elseif(CMAKE_CXX_COMPILER_ID MATCHES "Clang|LLVM")
  list(APPEND SQUALL_FLAGS -Wno-pass-failed) # for SQUALL_VECTORIZE
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  list(APPEND SQUALL_FLAGS -Wno-restrict) # GCC 12 warns falsely inside std::string.
endif()
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang|LLVM" AND CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES MATCHES "/c\\+\\+/12")
  list(APPEND SQUALL_FLAGS -Wno-deprecated-declarations) # GCC 12's std::stable_sort sets it off.
endif()
if(Kokkos_ENABLE_SYCL)
  # By default, SYCL's division and square root in single precision are not correctly rounded.
  set(SQUALL_ROUNDING -foffload-fp32-prec-div -foffload-fp32-prec-sqrt)
  check_cxx_compiler_flag("-fsycl -Werror -foffload-fp32-prec-div" SQUALL_HAS_ROUNDING_FLAGS)
  if(NOT SQUALL_HAS_ROUNDING_FLAGS)
    message(WARNING "This compiler lacks -foffload-fp32-prec-div, so digests in single precision "
                    "may differ on a GPU.")
    set(SQUALL_ROUNDING "")
  endif()
  list(APPEND SQUALL_EXACT_KERNEL_FLAGS ${SQUALL_ROUNDING})
endif()
if(Kokkos_ENABLE_CUDA AND NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  list(APPEND SQUALL_EXACT_KERNEL_FLAGS --fmad=false)
  list(APPEND SQUALL_KERNEL_FLAGS --expt-relaxed-constexpr -Xcudafe --diag_suppress=177)
endif()
list(PREPEND SQUALL_KERNEL_FLAGS ${SQUALL_EXACT_KERNEL_FLAGS})
if(SQUALL_NATIVE)
  check_cxx_compiler_flag(-march=native SQUALL_HAS_MARCH_NATIVE)
  if(SQUALL_HAS_MARCH_NATIVE)
    list(APPEND SQUALL_FLAGS -march=native)
  endif()
endif()
if(SQUALL_SANITIZE STREQUAL "thread")
  set(SQUALL_SANITIZERS -fsanitize=thread)
  list(APPEND SQUALL_FLAGS ${SQUALL_SANITIZERS})
elseif(SQUALL_SANITIZE)
  set(SQUALL_SANITIZERS -fsanitize=address,undefined -fno-sanitize-recover=all)
  # The two checks left out are costly, and the address sanitizer finds the same bad accesses.
  list(APPEND SQUALL_FLAGS ${SQUALL_SANITIZERS} -fno-sanitize=object-size,pointer-overflow
       -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU") # Calls compile much faster than inline checks.
    list(APPEND SQUALL_FLAGS --param=asan-instrumentation-with-call-threshold=0)
  endif()
endif()

# Parsing Kokkos takes most of the time of a small file. Device compilers cannot precompile it.
if(PROJECT_IS_TOP_LEVEL AND NOT SQUALL_GPU_BUILD)
  file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
  add_library(squall_precompiled OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/precompiled.cpp)
  target_compile_options(squall_precompiled PRIVATE ${SQUALL_FLAGS})
  target_link_libraries(squall_precompiled PRIVATE Kokkos::kokkos)
  target_precompile_headers(squall_precompiled PRIVATE <Kokkos_Core.hpp>)
endif()

add_library(squall_own_program OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/common/squall/app/detail/own_program.cpp)
target_include_directories(squall_own_program PRIVATE ${PROJECT_SOURCE_DIR}/common)
target_compile_options(squall_own_program PRIVATE ${SQUALL_FLAGS})

# squall_sources(<target> [KERNELS <file>...] [HOST <file>...] [HOST_USES <target>...])
#
# KERNELS include Kokkos, and go through the device compiler in a GPU build. HOST files do not, so
# they compile several times faster, and may use libraries that a device compiler cannot digest.
function(squall_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "KERNELS;HOST;HOST_USES")
  target_sources(${target} PRIVATE ${arg_KERNELS})
  target_compile_options(${target} PRIVATE ${SQUALL_FLAGS} ${SQUALL_KERNEL_FLAGS})
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "EXECUTABLE")
    set_target_properties(${target} PROPERTIES SQUALL_OWN ON)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:squall_own_program>)
  endif()
  if(arg_KERNELS AND TARGET squall_precompiled AND NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(${target} REUSE_FROM squall_precompiled)
  endif()
  if(arg_HOST)
    add_library(${target}_host OBJECT ${arg_HOST})
    target_compile_options(${target}_host PRIVATE ${SQUALL_FLAGS})
    target_include_directories(${target}_host PRIVATE ${PROJECT_SOURCE_DIR}/common
                               ${PROJECT_SOURCE_DIR}/miniapps)
    target_link_libraries(${target}_host PRIVATE ${arg_HOST_USES})
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${target}_host>)
    foreach(used IN LISTS arg_HOST_USES)
      target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:$<LINK_ONLY:${used}>>)
    endforeach()
  endif()
endfunction()
