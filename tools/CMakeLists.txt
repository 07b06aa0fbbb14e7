# The scripts find their data beside them, in ../share/squall, both here and once installed.
set(share ${PROJECT_BINARY_DIR}/share/squall)
add_custom_target(squall-tools ALL
  COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/bin
  COMMAND ${CMAKE_COMMAND} -E copy_if_different squall-job squall-plot squall-report squall-study
          ${PROJECT_BINARY_DIR}/bin
  COMMAND ${CMAKE_COMMAND} -E copy_directory squall_files ${share}/python/squall_files
  COMMAND ${CMAKE_COMMAND} -E copy_directory squall_plot ${share}/python/squall_plot
  COMMAND ${CMAKE_COMMAND} -E copy_directory squall_report ${share}/python/squall_report
  COMMAND ${CMAKE_COMMAND} -E copy_directory squall_study ${share}/python/squall_study
  COMMAND ${CMAKE_COMMAND} -E copy_directory ../job_scripts ${share}/job_scripts
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
