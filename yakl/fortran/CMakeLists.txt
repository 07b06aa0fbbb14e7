# Fortran has no templates, so procedures.f90.in is written out for each type and rank.
file(READ procedures.f90.in template)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS procedures.f90.in)
foreach(part allocators deallocators procedures)
  set(${part} "")
endforeach()
foreach(type "integer(c_int32_t)" "integer(c_int64_t)" "real(c_float)" "real(c_double)"
             "complex(c_float_complex)" "complex(c_double_complex)" logical)
  set(colons "")
  set(bounds "")
  foreach(rank RANGE 1 7)
    string(MAKE_C_IDENTIFIER "${type}${rank}" suffix)
    string(JOIN "," colons ${colons} ":")
    string(JOIN ", " bounds ${bounds} "lo(${rank}):hi(${rank})")
    string(APPEND allocators "    module procedure allocate_${suffix}\n")
    string(APPEND deallocators "    module procedure deallocate_${suffix}\n")
    string(CONFIGURE "${template}" pair @ONLY)
    string(APPEND procedures "${pair}")
  endforeach()
endforeach()
configure_file(gator_mod.f90.in gator_mod.f90 @ONLY)

add_library(squall_fortran STATIC ${CMAKE_CURRENT_BINARY_DIR}/gator_mod.f90)
add_library(squall::fortran ALIAS squall_fortran)
set_target_properties(squall_fortran PROPERTIES EXPORT_NAME fortran POSITION_INDEPENDENT_CODE ON
                      Fortran_MODULE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/modules)
target_include_directories(squall_fortran PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/modules>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/squall-yakl>)
target_link_libraries(squall_fortran PUBLIC squall::yakl)
