# squall_miniapp(<name> KERNELS <file>... HOST <file>... [HOST_USES <target>...])
# The library squall::<name> and the program squall-<name>, from the files in the folder <name>.
function(squall_miniapp name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "KERNELS;HOST;HOST_USES")
  list(TRANSFORM arg_KERNELS PREPEND ${name}/kernels/)
  list(TRANSFORM arg_HOST PREPEND ${name}/)
  add_library(squall_${name} STATIC)
  add_library(squall::${name} ALIAS squall_${name})
  squall_sources(squall_${name} KERNELS ${arg_KERNELS} HOST ${arg_HOST}
                 HOST_USES MPI::MPI_CXX fmt::fmt-header-only ${arg_HOST_USES})
  target_include_directories(squall_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(squall_${name} PUBLIC squall::app)

  add_executable(squall-${name})
  squall_sources(squall-${name} HOST ${name}/main.cpp HOST_USES MPI::MPI_CXX)
  target_link_libraries(squall-${name} PRIVATE squall::${name})
endfunction()

squall_miniapp(weather
  KERNELS tuned.cpp reference.cpp staged.cpp solver.cpp background.cpp domain.cpp initial_state.cpp
  HOST checkpoint.cpp checks.cpp config.cpp field_io.cpp output.cpp problem.cpp run.cpp)
squall_miniapp(squaresum KERNELS sums.cpp HOST config.cpp exact_sum.cpp run.cpp)
squall_miniapp(spmv
  KERNELS compressed.cpp sliced.cpp product.cpp
  HOST config.cpp generate.cpp ghosts.cpp market.cpp market_syntax.cpp matrix.cpp run.cpp slices.cpp
       text_file.cpp verify.cpp
  HOST_USES ZLIB::ZLIB)
squall_miniapp(accept
  KERNELS fault.cpp probes.cpp
  HOST baseline.cpp campaign.cpp config.cpp detectors.cpp documents.cpp findings.cpp html.cpp run.cpp
       watchdog.cpp workloads.cpp
  HOST_USES nlohmann_json::nlohmann_json)
target_link_libraries(squall_accept PUBLIC squall::weather squall::squaresum squall::spmv)
