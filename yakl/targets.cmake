# squall::yakl, and with SQUALL_FORTRAN also squall::fortran.

add_library(squall_yakl STATIC)
add_library(squall::yakl ALIAS squall_yakl)
set_target_properties(squall_yakl PROPERTIES EXPORT_NAME yakl)
squall_sources(squall_yakl KERNELS ${CMAKE_CURRENT_LIST_DIR}/yakl.cpp)
target_include_directories(squall_yakl PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_LIST_DIR}/include>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/squall-yakl>)
target_link_libraries(squall_yakl PUBLIC squall::core)
if(SQUALL_PARALLEL)
  target_link_libraries(squall_yakl PUBLIC squall::parallel)
endif()
if(SQUALL_PARALLEL AND NetCDFC_FOUND)
  target_include_directories(squall_yakl SYSTEM INTERFACE ${NetCDFC_INCLUDE_DIR})
endif()

if(YAKL_HAVE_MPI) # Programs guard their MPI_Init with the macro.
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI REQUIRED COMPONENTS CXX)
  target_link_libraries(squall_yakl PUBLIC MPI::MPI_CXX)
  target_compile_definitions(squall_yakl PUBLIC HAVE_MPI)
endif()

if(YAKL_INDEX_BITS)
  target_compile_definitions(squall_yakl INTERFACE $<BUILD_INTERFACE:YAKL_INDEX_BITS=${YAKL_INDEX_BITS}>)
endif()

if(SQUALL_FORTRAN)
  enable_language(Fortran)
  add_subdirectory(${CMAKE_CURRENT_LIST_DIR}/fortran)
endif()
