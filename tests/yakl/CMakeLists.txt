# A project as it would be written for YAKL, built against an installation of Squall.
cmake_minimum_required(VERSION 3.25)
project(Port LANGUAGES CXX)

set(YAKL_HAVE_MPI ON)
find_package(Squall REQUIRED COMPONENTS yakl)
foreach(name plain watched)
  add_executable(squall-${name} every_name.cpp)
  target_link_libraries(squall-${name} yakl)
endforeach()
target_compile_definitions(squall-watched PRIVATE YAKL_PROFILE YAKL_AUTO_PROFILE YAKL_AUTO_FENCE)
