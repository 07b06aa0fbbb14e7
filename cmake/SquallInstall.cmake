# `cmake --install` and `cpack`. The installed tree can be moved as a whole.

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Squall)

install(DIRECTORY common/squall TYPE INCLUDE FILES_MATCHING PATTERN "*.hpp")
install(FILES CHANGELOG.md CITATION.cff CONTRIBUTING.md LICENSE README.md DESTINATION share/squall)
install(DIRECTORY yakl/include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/squall-yakl)
if(SQUALL_FORTRAN)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/yakl/fortran/modules/
          DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/squall-yakl)
endif()
foreach(layer core parallel grid particles sparse app simulation yakl fortran)
  if(TARGET squall_${layer})
    install(TARGETS squall_${layer} EXPORT Squall-${layer})
    install(EXPORT Squall-${layer} NAMESPACE squall:: DESTINATION ${package_dir})
  endif()
endforeach()
configure_file(cmake/SquallConfig.cmake.in SquallConfig.cmake @ONLY)
write_basic_package_version_file(SquallConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/SquallConfig.cmake ${PROJECT_BINARY_DIR}/SquallConfigVersion.cmake
              cmake/FindPnetCDF.cmake cmake/SourceInfo.cmake cmake/SquallProgram.cmake
        DESTINATION ${package_dir})

if(SQUALL_APPS)
  set(programs squall-weather squall-storm squall-squaresum squall-spmv squall-hpcg squall-accept squall-suite
               squall-judge)
  set_target_properties(${programs} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS ${programs} DESTINATION bin)
  install(PROGRAMS tools/squall-job tools/squall-plot tools/squall-report tools/squall-study
          DESTINATION bin)
  install(FILES tools/python.sh ${PROJECT_BINARY_DIR}/share/squall/python/found-by-cmake
          DESTINATION share/squall/python)
  install(DIRECTORY tools/squall_tools DESTINATION share/squall/python PATTERN __pycache__ EXCLUDE)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/share/squall/python/squall_tools DESTINATION share/squall/python
          FILES_MATCHING PATTERN "*.pyc")
  install(DIRECTORY inputs job_scripts results docs DESTINATION share/squall USE_SOURCE_PERMISSIONS
          PATTERN __pycache__ EXCLUDE)
endif()

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_NAME squall)
include(CPack)
