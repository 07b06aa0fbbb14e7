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
squall_share(tools/squall_tools python/squall_tools)
add_dependencies(squall-tools squall-judge)
foreach(folder inputs job_scripts results)
  squall_share(${folder} ${folder})
endforeach()

# The scripts fall back on a Python that has the plots' libraries now. The set-up scripts keep one
# in their cache.
set(SQUALL_PYTHON_MODULES "cf_units, cf_xarray, matplotlib, netCDF4")
function(squall_has_python_modules found python)
  execute_process(COMMAND ${python} -c "import ${SQUALL_PYTHON_MODULES}"
                  RESULT_VARIABLE missing OUTPUT_QUIET ERROR_QUIET)
  if(missing)
    set(${found} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(SQUALL_PLOTTING_PYTHON python3 VALIDATOR squall_has_python_modules
             PATH_SUFFIXES plot-tools/bin
             PATHS $ENV{SQUALL_CACHE} $ENV{XDG_CACHE_HOME}/squall $ENV{HOME}/.cache/squall)
set(SQUALL_PYTHON_MODULES ${SQUALL_PYTHON_MODULES} PARENT_SCOPE) # The tests add to them.
# The scripts write no bytecode, and would otherwise compile their modules at every start.
if(SQUALL_PLOTTING_PYTHON)
  add_custom_command(TARGET squall-tools POST_BUILD COMMAND ${SQUALL_PLOTTING_PYTHON} -m compileall -qf
                     --invalidation-mode checked-hash -d squall_tools ${share}/python/squall_tools)
endif()
file(CONFIGURE OUTPUT ${share}/python/found-by-cmake CONTENT "${SQUALL_PLOTTING_PYTHON}\n" @ONLY)
