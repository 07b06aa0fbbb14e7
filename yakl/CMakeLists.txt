# For a project that calls add_subdirectory(${YAKL_HOME} ...): point YAKL_HOME at this folder. The
# project gets a target named `yakl`, to which it may add flags and libraries of its own.

cmake_minimum_required(VERSION 3.25)

if(NOT DEFINED SQUALL_PARALLEL) # The classes for files come too, if their libraries can be found.
  list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR}/../cmake)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
  if(MPI_FOUND)
    find_package(PnetCDF QUIET)
    set(SQUALL_PARALLEL ${PnetCDF_FOUND})
  endif()
endif()
add_subdirectory(${CMAKE_CURRENT_LIST_DIR}/.. squall)

file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(yakl STATIC ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
target_link_libraries(yakl PUBLIC squall::yakl)
