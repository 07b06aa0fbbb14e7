function(squall_layer name)
  add_library(squall_${name} STATIC)
  add_library(squall::${name} ALIAS squall_${name})
  set_target_properties(squall_${name} PROPERTIES EXPORT_NAME ${name})
  squall_sources(squall_${name} ${ARGN})
endfunction()

squall_layer(core
  KERNELS squall/runtime/detail/side_stream.cpp
          squall/runtime/device.cpp squall/runtime/lifecycle.cpp squall/runtime/host_threads.cpp
          squall/pool/device_pool.cpp squall/array/detail/upload.cpp squall/array/device_span.cpp
          squall/pool/device_space.cpp squall/timer/timer.cpp squall/math/reproducible_sum.cpp
  HOST squall/runtime/error.cpp squall/runtime/host_memory.cpp squall/pool/detail/block_allocator.cpp
       squall/pool/detail/pool.cpp squall/launch/detail/tuner.cpp)
target_include_directories(squall_core PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(squall_core PUBLIC cxx_std_20)
target_link_libraries(squall_core PUBLIC Kokkos::kokkos Threads::Threads)
target_link_options(squall_core PUBLIC ${SQUALL_SANITIZERS} ${SQUALL_ROUNDING})
set(wants_equal_bits "$<NOT:$<BOOL:$<TARGET_PROPERTY:SQUALL_ANY_BITS>>>")
target_compile_options(squall_core INTERFACE
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,${wants_equal_bits}>:${SQUALL_EXACT_FLAGS};${SQUALL_EXACT_KERNEL_FLAGS}>")
# After -ffast-math, the linker would have the processor flush subnormal numbers to zero.
target_link_options(squall_core INTERFACE "$<$<AND:$<LINK_LANGUAGE:CXX>,${wants_equal_bits}>:-fno-fast-math>")
if(SQUALL_BOUNDS_CHECK)
  target_compile_definitions(squall_core PUBLIC SQUALL_BOUNDS_CHECK)
endif()

if(SQUALL_PARALLEL)
  squall_layer(parallel
    KERNELS squall/comm/halo.cpp squall/comm/detail/channel.cpp squall/comm/detail/direct_channel.cpp
            squall/comm/detail/nccl_channel.cpp squall/comm/detail/staged_channel.cpp
    HOST squall/comm/communicator.cpp squall/comm/decomposition.cpp squall/comm/gpu_aware.cpp
         squall/comm/detail/duplicate.cpp squall/comm/detail/held_messages.cpp
         squall/comm/detail/launcher.cpp squall/comm/detail/nccl.cpp squall/comm/device_messages.cpp
         squall/comm/detail/memory.cpp squall/comm/scope_guard.cpp squall/comm/timer_summary.cpp
         squall/io/file_lock.cpp squall/io/detail/encoding.cpp squall/io/file_kind.cpp
         squall/io/files.cpp squall/io/detail/mpi_name.cpp
         squall/io/netcdf.cpp squall/io/netcdf_data.cpp squall/io/detail/paths.cpp squall/io/detail/replace.cpp
         squall/io/cf_axes.cpp squall/io/detail/room.cpp squall/io/slab.cpp squall/io/units.cpp
         squall/io/variable_reader.cpp squall/io/detail/background.cpp squall/io/detail/raw_file.cpp
         squall/io/detail/simple_file.cpp squall/io/simple/simple_pnetcdf.cpp
    HOST_USES MPI::MPI_CXX PnetCDF::PnetCDF)
  target_link_libraries(squall_parallel PUBLIC squall::core PnetCDF::PnetCDF MPI::MPI_CXX ${CMAKE_DL_LIBS})
  # NCCL is loaded when a run asks for it. Its place is only remembered.
  if(Kokkos_ENABLE_CUDA)
    find_file(SQUALL_NCCL_LIBRARY libnccl.so.2 HINTS ${NCCL_ROOT} ENV NCCL_ROOT PATH_SUFFIXES lib lib64)
  endif()
  target_compile_definitions(squall_parallel_host PRIVATE
                             SQUALL_FOUND_NCCL="$<$<BOOL:${SQUALL_NCCL_LIBRARY}>:${SQUALL_NCCL_LIBRARY}>")
  target_compile_definitions(squall_parallel PUBLIC SQUALL_WITH_MPI)
  # As units of their own, these bring netCDF-C and UDUNITS-2 only into the programs that use them.
  set_source_files_properties(squall/io/netcdf4.cpp squall/io/variable_reader.cpp
                              squall/io/cf_axes.cpp squall/io/units.cpp
                              squall/io/simple/simple_netcdf.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  if(UDUNITS2_FOUND)
    target_compile_definitions(squall_parallel_host PRIVATE SQUALL_WITH_UDUNITS)
    target_include_directories(squall_parallel_host SYSTEM PRIVATE ${UDUNITS2_INCLUDE_DIR})
    target_link_libraries(squall_parallel PRIVATE ${UDUNITS2_LIBRARY})
  endif()
  if(NetCDFC_FOUND)
    target_sources(squall_parallel_host PRIVATE squall/io/netcdf4.cpp squall/io/simple/simple_netcdf.cpp)
    target_compile_definitions(squall_parallel_host PRIVATE SQUALL_WITH_NETCDF4)
    target_include_directories(squall_parallel_host SYSTEM PRIVATE ${NetCDFC_INCLUDE_DIR})
    target_link_libraries(squall_parallel PRIVATE ${NetCDFC_LIBRARY})
  endif()

  squall_layer(grid
    KERNELS squall/grid/field_view.cpp squall/grid/ghost_exchange.cpp squall/grid/stored_values.cpp
    HOST squall/grid/field_io.cpp squall/grid/grid.cpp squall/grid/detail/exchange_plan.cpp
    HOST_USES MPI::MPI_CXX)
  target_link_libraries(squall_grid PUBLIC squall::parallel)

  squall_layer(particles
    KERNELS squall/particles/deposit.cpp squall/particles/particle_set.cpp
            squall/particles/detail/post.cpp squall/particles/detail/router.cpp)
  target_link_libraries(squall_particles PUBLIC squall::grid)

  squall_layer(sparse
    KERNELS squall/sparse/conjugate_gradient.cpp squall/sparse/distributed_matrix.cpp
            squall/sparse/detail/formats/compressed.cpp
            squall/sparse/detail/formats/sell.cpp squall/sparse/detail/tuned/chunks.cpp
            squall/sparse/detail/tuned/diagonals.cpp squall/sparse/detail/tuned/sorted.cpp
            squall/sparse/detail/tuned/pieces.cpp squall/sparse/detail/tuned/tuned.cpp
            squall/sparse/definite.cpp squall/sparse/device_matrix.cpp squall/sparse/ghosts.cpp
            squall/sparse/coloured_matrix.cpp squall/sparse/local_rows.cpp squall/sparse/multigrid.cpp
            squall/sparse/operator.cpp squall/sparse/preconditioners.cpp squall/sparse/vector_halo.cpp
            squall/sparse/detail/coloured/cycle_halo.cpp squall/sparse/detail/coloured/first_fit.cpp
            squall/sparse/detail/coloured/ordering.cpp squall/sparse/detail/coloured/slices.cpp
    HOST squall/sparse/matrix.cpp squall/sparse/variants.cpp
    HOST_USES MPI::MPI_CXX)
  target_link_libraries(squall_sparse PUBLIC squall::parallel)
endif()

if(SQUALL_APPS)
  squall_layer(app
    KERNELS squall/app/probe/limits.cpp
    HOST squall/app/cli/deck.cpp squall/app/detail/kokkos_start.cpp squall/app/cli/options.cpp
         squall/app/cli/installed_decks.cpp squall/app/cli/settings.cpp
         squall/app/report/console.cpp squall/app/report/launch.cpp squall/app/report/machine.cpp
         squall/app/report/output.cpp squall/app/report/report.cpp squall/app/report/result.cpp
         squall/app/report/earlier_report.cpp squall/app/report/spread.cpp
         squall/app/detail/nvml.cpp squall/app/probe/roofline.cpp
         squall/app/detail/sysfs.cpp squall/app/detail/amd_smi.cpp squall/app/cli/toml.cpp
         squall/app/detail/describe.cpp squall/app/job.cpp squall/app/program.cpp
         squall/app/task.cpp squall/app/detail/blas.cpp squall/app/detail/network.cpp
         squall/app/detail/run_files.cpp squall/app/detail/stop_signal.cpp squall/app/detail/usage.cpp
    HOST_USES MPI::MPI_CXX fmt::fmt nlohmann_json::nlohmann_json)
  target_link_libraries(squall_app PUBLIC squall::parallel INTERFACE $<LINK_ONLY:fmt::fmt> ${CMAKE_DL_LIBS})
  # cuBLAS too is loaded when a run asks for it.
  if(Kokkos_ENABLE_CUDA)
    find_library(SQUALL_CUBLAS_LIBRARY cublas HINTS ${CUDAToolkit_LIBRARY_DIR})
  endif()
  target_compile_definitions(squall_app_host PRIVATE
                             SQUALL_FOUND_CUBLAS="$<$<BOOL:${SQUALL_CUBLAS_LIBRARY}>:${SQUALL_CUBLAS_LIBRARY}>")
  # This code only parses and reports, and takes longer to optimise than to run.
  target_compile_options(squall_app_host PRIVATE $<$<CONFIG:Release>:-O1>)
  # Compilers avoid the widest vectors unless asked, and the probe must find the hardware's limit.
  check_cxx_compiler_flag(-mprefer-vector-width=512 SQUALL_HAS_VECTOR_WIDTH)
  if(SQUALL_HAS_VECTOR_WIDTH AND NOT SQUALL_GPU_BUILD)
    target_compile_options(squall_app PRIVATE -mprefer-vector-width=512)
    set_target_properties(squall_app PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
  endif()
  # toml++ is used through its headers alone, so that the programs need no library of it to start.
  target_include_directories(squall_app_host SYSTEM PRIVATE
                             $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>)

  set(source_info ${CMAKE_CURRENT_BINARY_DIR}/generated/squall_source_info.hpp)
  set(record_source ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION}
                    -DPATHS=CMakeLists.txt,cmake,common,miniapps -DNAMESPACE=squall::build_info
                    -DOUTPUT=${source_info} -P ${PROJECT_SOURCE_DIR}/cmake/SourceInfo.cmake)
  execute_process(COMMAND ${record_source}) # The linter needs the header without a build.
  add_custom_target(squall_source_info COMMAND ${record_source} BYPRODUCTS ${source_info} VERBATIM)
  add_dependencies(squall_app_host squall_source_info)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  string(JOIN " " flags ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}} ${SQUALL_FLAGS} ${SQUALL_KERNEL_FLAGS})
  configure_file(${PROJECT_SOURCE_DIR}/cmake/build_info.hpp.in generated/squall_build_info.hpp @ONLY)
  target_include_directories(squall_app_host PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
  if(NOT PROJECT_IS_TOP_LEVEL)
    include(SquallProgram)
    squall_record_programs(squall_app)
  endif()

  squall_layer(simulation
    HOST squall/simulation/checkpoint.cpp squall/simulation/continuation.cpp
         squall/simulation/identity.cpp squall/simulation/plan.cpp
         squall/simulation/run.cpp squall/simulation/time_loop_program.cpp
         squall/simulation/detail/clock.cpp squall/simulation/detail/defaults.cpp
         squall/simulation/detail/field_set.cpp squall/simulation/detail/stored_state.cpp
         squall/simulation/detail/trajectories.cpp
         squall/simulation/detail/integrator.cpp squall/simulation/detail/lineage.cpp
         squall/simulation/detail/output.cpp squall/simulation/detail/preparation.cpp
         squall/simulation/detail/repeats.cpp squall/simulation/detail/summary.cpp
         squall/simulation/detail/output_layout.cpp squall/simulation/detail/recorder.cpp
         squall/simulation/detail/start.cpp squall/simulation/detail/start_date.cpp
    HOST_USES MPI::MPI_CXX fmt::fmt)
  target_link_libraries(squall_simulation PUBLIC squall::app squall::particles)
  target_compile_options(squall_simulation_host PRIVATE $<$<CONFIG:Release>:-O1>)
endif()

# The target all_verify_interface_header_sets compiles each header alone.
if(SQUALL_TESTS)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS squall/*.hpp)
  add_library(squall_headers INTERFACE)
  target_sources(squall_headers INTERFACE FILE_SET HEADERS FILES ${headers})
  target_link_libraries(squall_headers INTERFACE squall::simulation squall::sparse)
  set_target_properties(squall_headers PROPERTIES VERIFY_INTERFACE_HEADER_SETS ON)
endif()
