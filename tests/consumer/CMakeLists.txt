# A separate project that uses squall::core alone, from an installation or from SQUALL_SOURCE_DIR.
cmake_minimum_required(VERSION 3.25)
project(Consumer LANGUAGES CXX)

set(CMAKE_DISABLE_FIND_PACKAGE_MPI ON)
if(SQUALL_SOURCE_DIR)
  add_subdirectory(${SQUALL_SOURCE_DIR} squall)
else()
  find_package(Squall 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE squall::core)
