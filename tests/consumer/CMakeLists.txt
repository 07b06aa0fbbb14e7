# A separate project that uses squall::core alone, from an installation or from SQUALL_SOURCE_DIR.
cmake_minimum_required(VERSION 3.25)
project(Consumer LANGUAGES CXX)

set(CMAKE_DISABLE_FIND_PACKAGE_MPI ON)
if(SQUALL_SOURCE_DIR) # The folder yakl adds the whole checkout, and a target of its own name.
  include(FetchContent)
  FetchContent_Declare(Squall SOURCE_DIR ${SQUALL_SOURCE_DIR} SOURCE_SUBDIR yakl)
  FetchContent_MakeAvailable(Squall)
  target_compile_options(yakl PUBLIC -DYAKL_PROFILE)
  add_library(port OBJECT ${SQUALL_SOURCE_DIR}/yakl/example/kernels.cpp)
  target_link_libraries(port yakl)
else()
  find_package(Squall 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE squall::core)
