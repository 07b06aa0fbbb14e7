# The checkers of the exercises, for a checkout and for an installation alike. check-exercises copies
# an answer into the folder `answers`, and builds that lesson's checker alone.

add_library(course_domain STATIC project/domain.cpp)
target_include_directories(course_domain PUBLIC . PRIVATE ${SQUALL_SCHEME_DIR})
target_compile_options(course_domain PRIVATE ${SQUALL_FLAGS} ${SQUALL_KERNEL_FLAGS})
target_link_libraries(course_domain PUBLIC squall::parallel)

# The checks have bounds checks on. For a CPU they are not optimised and have a precompiled header,
# so that one builds in a few seconds.
add_library(course_harness STATIC checks/main.cpp checks/trial.cpp checks/watch.cpp)
target_link_libraries(course_harness PUBLIC course_domain)
if(NOT Kokkos_ENABLE_SYCL) # Intel's OpenCL compiler for CPUs crashes on Kokkos's bounds checks.
  target_compile_definitions(course_harness PUBLIC KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK)
endif()
target_compile_options(course_harness PUBLIC ${SQUALL_FLAGS} ${SQUALL_KERNEL_FLAGS})
if(NOT SQUALL_GPU_BUILD)
  target_compile_options(course_harness PUBLIC -O0)
  target_precompile_headers(course_harness PRIVATE checks/trial.hpp checks/watch.hpp)
endif()

function(squall_checker name answers)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE ${answers})
  target_link_libraries(${name} PRIVATE course_harness)
  if(NOT SQUALL_GPU_BUILD AND NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(${name} REUSE_FROM course_harness)
  endif()
endfunction()

set(lessons 0_views 1_reduction 2_layouts 3_pool 4_fences 5_roofline 6_fusion 7_rows 8_halos 9_sums
            10_scratch 11_scans 12_simd 13_tools project 17_ranges 18_instances 19_messages
            20_profiles 21_columns 22_colours 23_particles)
foreach(lesson IN LISTS lessons)
  squall_checker(lesson-${lesson} ${CMAKE_CURRENT_BINARY_DIR}/answers EXCLUDE_FROM_ALL checks/${lesson}.cpp)
  set_target_properties(lesson-${lesson} PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF
                        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()
