# squall_miniapp(<name> KERNELS <file>... HOST <file>... [HOST_USES <target>...])
# The library squall::<name> and the program squall-<name>, from the files in the folder <name>.
function(squall_miniapp name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "KERNELS;HOST;HOST_USES")
  list(TRANSFORM arg_KERNELS PREPEND ${name}/)
  list(TRANSFORM arg_HOST PREPEND ${name}/)
  add_library(squall_${name} STATIC)
  add_library(squall::${name} ALIAS squall_${name})
  squall_sources(squall_${name} KERNELS ${arg_KERNELS} HOST ${arg_HOST}
                 HOST_USES MPI::MPI_CXX fmt::fmt ${arg_HOST_USES})
  target_include_directories(squall_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(squall_${name} PUBLIC squall::app)

  add_executable(squall-${name})
  squall_sources(squall-${name} HOST ${name}/main.cpp HOST_USES MPI::MPI_CXX)
  target_link_libraries(squall-${name} PRIVATE squall::${name})
endfunction()

add_library(squall_atmosphere STATIC)
add_library(squall::atmosphere ALIAS squall_atmosphere)
squall_sources(squall_atmosphere KERNELS atmosphere/gravity_wave.cpp atmosphere/sounding.cpp
               HOST atmosphere/bubbles.cpp atmosphere/sounding_file.cpp atmosphere/table_words.cpp
               HOST_USES MPI::MPI_CXX fmt::fmt)
target_include_directories(squall_atmosphere PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(squall_atmosphere PUBLIC squall::app)

if(SQUALL_GPU_BUILD)
  set(tuned tuned/tuned_gpu.cpp)
else()
  set(tuned tuned/tuned_cpu.cpp)
endif()
squall_miniapp(weather
  KERNELS ${tuned} tuned/staged.cpp reference/stepper.cpp physics/domain.cpp
          problem/background.cpp solver/initial_state.cpp solver/solver.cpp
  HOST config.cpp program.cpp run.cpp task.cpp unused_settings.cpp solver/variants.cpp
       problem/cases.cpp problem/exact_wave.cpp problem/step_limits.cpp problem/problem.cpp
       problem/problem_settings.cpp problem/stability.cpp
       checks/checks.cpp checks/stability_watch.cpp checks/wave_check.cpp
       io/initial_file.cpp io/initial_layout.cpp io/initial_names.cpp io/output_variables.cpp
       io/stored_problem.cpp)
target_link_libraries(squall_weather PUBLIC squall::atmosphere squall::simulation)

squall_miniapp(storm
  KERNELS ${tuned} reference/stepper.cpp microphysics/schemes.cpp problem/background.cpp problem/cases.cpp
          problem/time_step.cpp problem/turbulence.cpp solver/diagnostics.cpp solver/initial_state.cpp solver/solver.cpp
          solver/swaths.cpp solver/wind_gauge.cpp problem/ascent.cpp parcels/parcels.cpp
  HOST config.cpp program.cpp run.cpp task.cpp problem/problem.cpp problem/problem_settings.cpp
       solver/variants.cpp io/output_variables.cpp parcels/release.cpp parcels/table.cpp
       checks/checks.cpp checks/forecast.cpp checks/literature.cpp checks/noise.cpp checks/watch.cpp
       checks/wave_check.cpp)
# As a unit of its own, the longest file compiles beside the others.
set_source_files_properties(storm/${tuned} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(squall_storm PUBLIC squall::atmosphere squall::simulation)

squall_miniapp(squaresum KERNELS kernels/sums.cpp HOST config.cpp exact_sum.cpp run.cpp task.cpp)

squall_miniapp(spmv
  KERNELS kernels/grid_matrices.cpp kernels/product.cpp kernels/solution.cpp kernels/verify.cpp
  HOST config.cpp generate.cpp gzip_file.cpp market.cpp market_syntax.cpp matrix.cpp run.cpp
       run_product.cpp run_solver.cpp shared_parser.cpp text_file.cpp
       cg_task.cpp product_task.cpp
  HOST_USES ZLIB::ZLIB)
target_link_libraries(squall_spmv PUBLIC squall::sparse)
if(LibArchive_FOUND)
  target_sources(squall_spmv_host PRIVATE spmv/unpack.cpp)
  target_compile_definitions(squall_spmv_host PRIVATE SQUALL_WITH_LIBARCHIVE)
  target_link_libraries(squall_spmv_host PRIVATE LibArchive::LibArchive)
  target_link_libraries(squall_spmv PRIVATE $<LINK_ONLY:LibArchive::LibArchive>)
endif()

squall_miniapp(hpcg
  KERNELS checks/validity.cpp problem/matrix.cpp reference/system.cpp solver/measurements.cpp
          solver/variants.cpp solver/vectors.cpp
  HOST config.cpp run.cpp checks/rating.cpp io/result_file.cpp problem/dat_file.cpp
       problem/request.cpp problem/rules.cpp)
target_link_libraries(squall_hpcg PUBLIC squall::sparse)

squall_miniapp(accept
  KERNELS kernels/burn.cpp kernels/fault.cpp kernels/probes.cpp kernels/products.cpp
  HOST config.cpp findings.cpp inventory.cpp reports.cpp run.cpp
       contract/baseline.cpp contract/clause.cpp contract/contract.cpp contract/evidence.cpp
       contract/quantities.cpp contract/rulings.cpp
       watch/heartbeat_folder.cpp watch/socket_holder.cpp watch/watchdog.cpp
       workloads/burn.cpp workloads/copy.cpp workloads/host_latency.cpp workloads/lone_process.cpp
       workloads/miniapps.cpp workloads/own_program.cpp workloads/products.cpp workloads/table.cpp
       workloads/task.cpp
       phases/bisection.cpp phases/collectives.cpp phases/coupled.cpp phases/links.cpp phases/memory.cpp
       phases/nccl.cpp phases/phase.cpp phases/screening.cpp phases/soak.cpp phases/soak_loads.cpp phases/storage.cpp
       judging/answers.cpp judging/counter_log.cpp judging/counters.cpp judging/coverage.cpp judging/dips.cpp
       judging/links.cpp judging/placement.cpp judging/soak.cpp judging/speed.cpp judging/stall.cpp
       judging/standard.cpp
       writers/charts.cpp writers/html.cpp writers/junit.cpp writers/olcf.cpp writers/tables.cpp
       writers/terminal.cpp
  HOST_USES nlohmann_json::nlohmann_json)
target_link_libraries(squall_accept PUBLIC squall::weather squall::storm squall::squaresum squall::spmv)
add_subdirectory(accept/judge)
target_include_directories(squall_accept_host PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/accept/judge/generated)

squall_miniapp(suite
  HOST config.cpp figures.cpp output.cpp problems.cpp run.cpp)
target_link_libraries(squall_suite PUBLIC squall::weather squall::storm squall::squaresum squall::spmv)
