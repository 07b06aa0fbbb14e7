# The scripts find their data beside them, in ../share/squall, both here and once installed.
set(share ${PROJECT_BINARY_DIR}/share/squall)
add_custom_target(squall-tools ALL
  COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/bin ${share}/python
  COMMAND ${CMAKE_COMMAND} -E copy_if_different python.sh ${share}/python
  COMMAND ${CMAKE_COMMAND} -E copy_if_different squall-job squall-plot squall-report squall-study
          ${PROJECT_BINARY_DIR}/bin
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
function(squall_share folder destination)
  add_custom_command(TARGET squall-tools POST_BUILD COMMAND ${CMAKE_COMMAND} -E copy_directory
                     ${PROJECT_SOURCE_DIR}/${folder} ${share}/${destination})
endfunction()
foreach(package files job plot report study)
  squall_share(tools/squall_${package} python/squall_${package})
endforeach()
foreach(folder inputs job_scripts results)
  squall_share(${folder} ${folder})
endforeach()
