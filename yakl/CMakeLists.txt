# For a project that calls add_subdirectory(${YAKL_HOME} ...): point YAKL_HOME at this folder. The
# project gets a target named `yakl`, to which it may add flags and libraries of its own.

cmake_minimum_required(VERSION 3.25)

file(REAL_PATH ${CMAKE_CURRENT_LIST_DIR} folder) # A project may reach it through a link.
cmake_path(GET folder PARENT_PATH checkout)

if(NOT DEFINED SQUALL_PARALLEL) # The classes for files come too, if their libraries can be found.
  list(APPEND CMAKE_MODULE_PATH ${checkout}/cmake)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
  if(MPI_FOUND)
    find_package(PnetCDF QUIET)
    set(SQUALL_PARALLEL ${PnetCDF_FOUND})
  endif()
endif()
if(NOT DEFINED SQUALL_FORTRAN AND CMAKE_Fortran_COMPILER_LOADED) # YAKL's target has gator_mod too.
  set(SQUALL_FORTRAN ON)
endif()
add_subdirectory(${checkout} squall)

file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(yakl STATIC ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
target_link_libraries(yakl PUBLIC squall::yakl $<TARGET_NAME_IF_EXISTS:squall::fortran>)
