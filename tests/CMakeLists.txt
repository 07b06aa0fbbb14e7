set(environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMPI_MCA_hwloc_base_binding_policy=none PRTE_MCA_hwloc_default_binding_policy=none
    # With more ranks than free cores, one that waits must let the others run.
    OMPI_MCA_mpi_yield_when_idle=1
    MPIR_CVAR_CH4_PROGRESS_THROTTLE=1 MPIR_CVAR_CH4_PROGRESS_THROTTLE_NO_PROGRESS_COUNT=8
    OMP_WAIT_POLICY=passive SQUALL_REFERENCE_DIR=${SQUALL_REFERENCE_DIR}
    # mpiexec offers a terminal, and colour codes would make a skipped test look like a pass.
    GTEST_COLOR=no
    # MPI libraries do not free all that they allocate.
    ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1)

# CI has no GPU, so NCCL and the vendor's BLAS are tested through stand-ins, which work in host memory.
if(NOT SQUALL_GPU_BUILD)
  add_library(fake_nccl MODULE common/fake_nccl.cpp)
  target_compile_options(fake_nccl PRIVATE -Wall -Wextra)
  target_link_libraries(fake_nccl PRIVATE MPI::MPI_CXX)
  add_library(fake_blas MODULE common/fake_blas.cpp)
  target_compile_options(fake_blas PRIVATE -Wall -Wextra)
  list(APPEND environment SQUALL_NCCL_LIBRARY=$<TARGET_FILE:fake_nccl>
       SQUALL_FAKE_BLAS=$<TARGET_FILE:fake_blas>)
endif()

add_library(squall_test_main STATIC)
squall_sources(squall_test_main HOST support/main.cpp HOST_USES MPI::MPI_CXX GTest::gmock)

# What scripts/sanitize.sh builds. It runs the tests that have the label `unit`.
add_custom_target(unit_tests)
if(TARGET fake_nccl)
  add_dependencies(unit_tests fake_nccl fake_blas)
endif()

# squall_test_program(<name> USES <library>... [KERNELS <file>...] [HOST <file>...])
function(squall_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;KERNELS;HOST")
  add_executable(${name})
  squall_sources(${name} KERNELS ${arg_KERNELS} HOST ${arg_HOST} HOST_USES MPI::MPI_CXX GTest::gmock)
  target_include_directories(${name} PRIVATE .)
  target_include_directories(${name}_host PRIVATE .)
  target_link_libraries(${name} PRIVATE squall_test_main ${arg_USES} GTest::gmock)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_options(${name}_host PRIVATE -O0) # It takes longer to optimise than to run.
  add_dependencies(unit_tests ${name})
endfunction()

# squall_test(<name> <program> <GoogleTest filter> [RANKS <count>...] [THREADS <count>] [LONG])
# The first count of ranks gets the label `unit`, unless the test is too LONG for the sanitizers.
# Every count above one gets the label `mpi`. The counts join the name, unless it is AS_NAMED.
function(squall_test name program filter)
  cmake_parse_arguments(PARSE_ARGV 3 arg "LONG;AS_NAMED" "THREADS" "RANKS")
  if(NOT arg_RANKS)
    set(arg_RANKS 1)
  endif()
  if(NOT arg_THREADS)
    set(arg_THREADS 1)
  endif()
  foreach(ranks IN LISTS arg_RANKS)
    set(test ${name}.ranks${ranks}.threads${arg_THREADS})
    if(arg_AS_NAMED)
      set(test ${name})
    endif()
    add_test(NAME ${test} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks}
             ${MPIEXEC_PREFLAGS} $<TARGET_FILE:${program}> --gtest_filter=${filter})
    math(EXPR processors "${ranks} * ${arg_THREADS}")
    set_tests_properties(${test} PROPERTIES PROCESSORS ${processors} TIMEOUT 900
                         ENVIRONMENT "${environment};OMP_NUM_THREADS=${arg_THREADS}"
                         SKIP_REGULAR_EXPRESSION "SKIPPED.*PASSED  . 0 tests")
    if(NOT arg_LONG)
      set_tests_properties(${test} PROPERTIES LABELS unit)
      set(arg_LONG ON)
    endif()
    if(ranks GREATER 1)
      set_property(TEST ${test} APPEND PROPERTY LABELS mpi)
    endif()
  endforeach()
endfunction()

squall_test_program(common_test USES squall::simulation squall::sparse
  KERNELS common/array_io_test.cpp common/array_test.cpp common/device_pool_test.cpp
          common/intrinsics_test.cpp common/launch_test.cpp common/numerics_test.cpp
          common/dot_test.cpp common/solver_test.cpp common/sparse_test.cpp common/tuned_test.cpp
          common/autotune_test.cpp common/grid_test.cpp common/run_test.cpp
          common/simple_files_test.cpp common/transport_test.cpp common/multigrid_test.cpp
          common/particles_test.cpp
  HOST common/app_test.cpp common/comm_test.cpp common/counters_test.cpp common/options_test.cpp
       common/pool_model_test.cpp common/timer_test.cpp)
target_compile_definitions(common_test PRIVATE $<$<BOOL:${NetCDFC_FOUND}>:SQUALL_WITH_NETCDF4>)
foreach(fake fake_nvml fake_amd_smi)
  add_library(${fake} MODULE common/${fake}.cpp)
  target_compile_options(${fake} PRIVATE -Wall -Wextra)
  string(TOUPPER ${fake} macro)
  target_compile_definitions(common_test_host PRIVATE SQUALL_${macro}="$<TARGET_FILE:${fake}>")
  add_dependencies(common_test ${fake})
endforeach()
if(TARGET squall_precompiled) # The same goes for these kernels, except on a GPU.
  target_compile_options(common_test PRIVATE -O0)
  set_target_properties(common_test PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
endif()
squall_test(common.all common_test * THREADS 2)
squall_test(common.parallel common_test App.*:Communicator.*:GpuAware.*:ArrayIo.*:SimplePNetCDF.*:TimeLoop.*:Solver.*:Sparse.*:Multigrid.*:Timer.*
            RANKS 4)
squall_test(common.transports common_test Transport.* RANKS 3 2 5)
squall_test(common.grid common_test Grid.* RANKS 6 2 3 8)
squall_test(common.particles common_test Particles.* RANKS 4 2 3 6)

add_executable(lifecycle_probe)
squall_sources(lifecycle_probe KERNELS common/lifecycle_probe.cpp)
target_link_libraries(lifecycle_probe PRIVATE squall::core)
target_compile_definitions(lifecycle_probe PRIVATE SQUALL_BOUNDS_CHECK)
set_target_properties(lifecycle_probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
# The probe must print the message, and end with the status, where 134 is that of an abort.
function(squall_misuse_test what status message)
  add_test(NAME common.misuse.${what}
           COMMAND sh -c "\"$0\" ${what} 2>&1; echo \"status $?\"" $<TARGET_FILE:lifecycle_probe>)
  set_tests_properties(common.misuse.${what} PROPERTIES ENVIRONMENT "${environment}"
                       PASS_REGULAR_EXPRESSION "${message}.*status ${status}\n")
endfunction()
squall_misuse_test(nothing 0 "after the inner guard +1 ")
squall_misuse_test(before 1 "\"early\" is used before Kokkos::initialize")
squall_misuse_test(after 1 "\"late\" is used after Kokkos::finalize")
squall_misuse_test(outlives "(0|134)" "outlives Kokkos::finalize..: \"survivor\"") # Kokkos 5 aborts.
squall_misuse_test(bounds 134 "array \"grid\": index 3 of dimension 2 is outside -2 to 2")

squall_test_program(weather_test USES squall::weather
  KERNELS miniapps/weather_kernels_test.cpp
  HOST miniapps/weather_accuracy_test.cpp miniapps/weather_test.cpp)
if(SQUALL_GPU_BUILD)
  target_sources(weather_test PRIVATE miniapps/weather_gpu_test.cpp)
else()
  target_sources(weather_test PRIVATE miniapps/simulated_teams_test.cpp miniapps/weather_cpu_test.cpp)
  squall_test(weather.gpu_teams weather_test GpuTeams.* RANKS 2)
endif()
squall_test(weather.physics weather_test Weather.*:Pressure.* THREADS 2)
squall_test(weather.miniweather weather_test MiniWeather.* RANKS 1 4 LONG)
squall_test(weather.split weather_test WeatherSplit.* RANKS 2 1 3 4)
squall_test(weather.split weather_test WeatherSplit.* THREADS 3 LONG)
squall_test(weather.large weather_test WeatherLarge.* RANKS 1 2 3 4 LONG)
squall_test(weather.large weather_test WeatherLarge.* THREADS 3 LONG)
squall_test(weather.long weather_test WeatherLong.* LONG)

squall_test_program(storm_test USES squall::storm
  KERNELS miniapps/storm_kernels_test.cpp miniapps/storm_ice_test.cpp
  HOST miniapps/storm_physics_test.cpp miniapps/storm_stability_test.cpp miniapps/storm_test.cpp)
if(TARGET squall_precompiled) # These take longer to optimise than to run.
  target_compile_options(storm_test PRIVATE -Og)
  set_target_properties(storm_test PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
endif()
squall_test(storm.physics storm_test Storm.*:StormIce.*:StormTurbulence.* THREADS 2)
squall_test(storm.ice_cells storm_test IceCells.* AS_NAMED)
squall_test(storm.gpu_teams storm_test StormTeams.*)
squall_test(storm.split storm_test StormSplit.* RANKS 4 1 2 3 6)
squall_test(storm.split storm_test StormSplit.* THREADS 3 LONG)
squall_test(storm.long storm_test StormLong.* LONG)
squall_test(storm.winds storm_test StormWinds.* LONG)

squall_test_program(miniapps_test USES squall::accept squall::hpcg squall::suite
  KERNELS accept/phases_test.cpp accept/products_test.cpp miniapps/gpu_kernels_test.cpp
  HOST accept/answers_test.cpp accept/contract_test.cpp accept/counters_test.cpp
       accept/documents_test.cpp accept/inventory_test.cpp
       accept/links_test.cpp accept/soak_test.cpp accept/speed_test.cpp accept/stall_test.cpp
       miniapps/hpcg_test.cpp miniapps/spmv_test.cpp miniapps/squaresum_test.cpp miniapps/suite_test.cpp)
target_link_options(miniapps_test PRIVATE LINKER:--wrap=ncmpi_get_vara_all,--wrap=ncmpi_open)
squall_test(accept.detectors miniapps_test Accept.*)
squall_test(accept.phases miniapps_test AcceptRanks.* RANKS 3)
squall_test(accept.fleets miniapps_test AcceptFleets.* LONG)
squall_test(gpu_kernels miniapps_test GpuKernels.* THREADS 2)
squall_test(squaresum miniapps_test Squaresum.* RANKS 3 1)
squall_test(squaresum miniapps_test Squaresum.* THREADS 3 LONG)
squall_test(spmv miniapps_test Spmv.*:Market.* RANKS 2 1 3)
squall_test(spmv miniapps_test Spmv.*:Market.* THREADS 3 LONG)
squall_test(spmv.large miniapps_test SpmvLarge.* RANKS 3 LONG)
squall_test(hpcg miniapps_test Hpcg.* RANKS 2)
squall_test(suite miniapps_test Suite.* RANKS 2)
squall_test(suite.grids miniapps_test SuiteGrids.* RANKS 4 LONG)
squall_test(suite.long miniapps_test SuiteLong.* LONG)
squall_test(spmv.files miniapps_test MatrixFiles.* RANKS 1 3)

# Scripts and tests build these themselves. This target only gives clang-tidy their flags.
add_library(scripted_sources OBJECT EXCLUDE_FROM_ALL consumer/main.cpp rod/main.cpp rod/run.cpp
            miniapps/market_fuzzer.cpp yakl/every_name.cpp ../yakl/example/kernels.cpp)
set_target_properties(scripted_sources PROPERTIES UNITY_BUILD OFF)
target_link_libraries(scripted_sources PRIVATE squall::spmv squall::yakl)
target_compile_definitions(scripted_sources PRIVATE HAVE_MPI)

# The same goes for what only a build for GPUs compiles.
add_library(gpu_sources OBJECT EXCLUDE_FROM_ALL ../miniapps/weather/tuned/tuned_gpu.cpp
            ../miniapps/storm/tuned/tuned_gpu.cpp miniapps/weather_gpu_test.cpp)
target_include_directories(gpu_sources PRIVATE .)
target_link_libraries(gpu_sources PRIVATE squall::weather GTest::gmock)

if(SQUALL_FORTRAN)
  add_executable(fortran_example ../yakl/example/main.f90 ../yakl/example/kernels.cpp)
  add_executable(fortran_pointers yakl/every_pointer.f90)
  foreach(name example pointers)
    target_link_libraries(fortran_${name} PRIVATE squall::fortran)
    set_target_properties(fortran_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    add_test(NAME fortran.${name} COMMAND fortran_${name})
    set_tests_properties(fortran.${name} PROPERTIES FAIL_REGULAR_EXPRESSION "outlives")
  endforeach()
endif()

add_test(NAME course.solutions COMMAND check-solutions)
add_test(NAME course.ranks COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 ${MPIEXEC_PREFLAGS}
         $<TARGET_FILE:check-solutions> 16)
set_tests_properties(course.solutions course.ranks PROPERTIES ENVIRONMENT "${environment}")

include(doc_examples.cmake)
squall_test_doc_examples(${PROJECT_SOURCE_DIR}/docs/library.md ${PROJECT_SOURCE_DIR}/docs/porting.md
                         ${PROJECT_SOURCE_DIR}/docs/parallel.md ${PROJECT_SOURCE_DIR}/docs/simulation.md
                         ${PROJECT_SOURCE_DIR}/docs/particles.md
                         ${PROJECT_SOURCE_DIR}/docs/course/0-views.md
                         ${PROJECT_SOURCE_DIR}/docs/course/1-reduction.md
                         ${PROJECT_SOURCE_DIR}/docs/course/17-ranges.md)

# The programs as users run them.
string(APPEND SQUALL_PYTHON_MODULES ", pytest, scipy")
cmake_path(GET SQUALL_PLOTTING_PYTHON PARENT_PATH plotting_folder)
find_program(SQUALL_TEST_PYTHON python3 VALIDATOR squall_has_python_modules HINTS ${plotting_folder})
add_library(failing_writes MODULE cli/failing_writes.cpp)
target_compile_options(failing_writes PRIVATE -Wall -Wextra)
target_link_libraries(failing_writes PRIVATE ${CMAKE_DL_LIBS})
list(APPEND environment SQUALL_FAILING_WRITES=$<TARGET_FILE:failing_writes>
     SQUALL_NETCDF4=${NetCDFC_FOUND} SQUALL_LIBARCHIVE=${LibArchive_FOUND}
     SQUALL_UDUNITS=${UDUNITS2_FOUND} SQUALL_SYCL=${Kokkos_ENABLE_SYCL}
     # This halves the start of a tool. scripts/check-install.sh leaves them to find a Python.
     SQUALL_PYTHON=${SQUALL_TEST_PYTHON})
file(GLOB topics CONFIGURE_DEPENDS cli/test_*.py)
list(TRANSFORM topics REPLACE ".*/test_(.*)\\.py" "\\1")
foreach(topic IN LISTS topics)
  if(SQUALL_TEST_PYTHON)
    add_test(NAME cli.${topic} COMMAND ${SQUALL_TEST_PYTHON} -B -m pytest -q -p no:cacheprovider
             ${CMAKE_CURRENT_SOURCE_DIR}/cli/test_${topic}.py)
  else() # A test that cannot run must not pass.
    add_test(NAME cli.${topic} COMMAND sh -c
             "echo 'Not run: it needs a python3 with pytest, scipy and the libraries of squall-plot'; exit 1")
  endif()
  set_tests_properties(cli.${topic} PROPERTIES TIMEOUT 1200 ENVIRONMENT
    "${environment};OMP_NUM_THREADS=1;SQUALL_BIN=${PROJECT_BINARY_DIR}/bin;SQUALL_MPIEXEC=${MPIEXEC_EXECUTABLE};SQUALL_CMAKE=${CMAKE_COMMAND}")
endforeach()
set_tests_properties(cli.digests PROPERTIES LABELS digests)
set_tests_properties(cli.launcher cli.parallel_output PROPERTIES LABELS mpi)
# scripts/test.sh runs these only with --all. They start first, so that short ones fill the gaps.
set_tests_properties(cli.accept_ending cli.conventions cli.course cli.failing_writes cli.file_kinds
                     cli.installed cli.known_answers cli.manual cli.package cli.settings cli.site cli.storm_answers cli.suite
                     PROPERTIES LABELS long COST 100)
