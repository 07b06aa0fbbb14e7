add_executable(squall-lesson)
squall_sources(squall-lesson KERNELS demo.cpp)
target_link_libraries(squall-lesson PRIVATE squall::core)
target_compile_definitions(squall-lesson PRIVATE $<$<BOOL:${SQUALL_GPU_BUILD}>:SQUALL_GPU_BUILD>)

add_library(kernel-times MODULE kernel_times.cpp)
target_compile_options(kernel-times PRIVATE -Wall -Wextra)
set_target_properties(kernel-times PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# The project's timing program, with the student's solver and with the solution.
add_library(course_domain STATIC)
squall_sources(course_domain KERNELS project/domain.cpp)
target_include_directories(course_domain PUBLIC . PRIVATE ${PROJECT_SOURCE_DIR}/miniapps)
target_link_libraries(course_domain PUBLIC squall::parallel)
function(squall_project_program name answers)
  add_executable(${name} ${ARGN})
  squall_sources(${name} KERNELS project/main.cpp)
  target_include_directories(${name} PRIVATE ${answers})
  target_link_libraries(${name} PRIVATE course_domain squall::app)
endfunction()
squall_project_program(squall-project exercises EXCLUDE_FROM_ALL)
squall_project_program(squall-project-solution solutions)
set_target_properties(squall-project PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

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

# check-exercises copies an answer into the folder `answers`, and builds that lesson's checker alone.
set(lessons 0_views 1_reduction 2_layouts 3_pool 4_fences 5_roofline 6_fusion 7_rows 8_halos 9_sums
            10_scratch 11_scans 12_simd 13_tools project)
foreach(lesson IN LISTS lessons)
  squall_checker(lesson-${lesson} ${CMAKE_CURRENT_BINARY_DIR}/answers EXCLUDE_FROM_ALL checks/${lesson}.cpp)
  set_target_properties(lesson-${lesson} PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF
                        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  list(APPEND checks checks/${lesson}.cpp)
  string(APPEND all_exercises "#include <${lesson}.hpp>\n")
endforeach()
squall_checker(check-solutions solutions ${checks})
set_target_properties(check-solutions PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
configure_file(check_exercises.py ${PROJECT_BINARY_DIR}/bin/check-exercises COPYONLY)
add_custom_target(check-exercises DEPENDS course_harness)

# This target only gives clang-tidy the exercises.
file(CONFIGURE OUTPUT all_exercises.cpp CONTENT "@all_exercises@" @ONLY)
add_library(course_exercises OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/all_exercises.cpp)
target_include_directories(course_exercises PRIVATE exercises)
target_link_libraries(course_exercises PRIVATE course_harness)
