# Kokkos, MPI and PnetCDF come from the site. The small libraries are downloaded if they are absent.

if(NOT TARGET Kokkos::kokkos)
  # Kokkos 5 declares itself incompatible with a request for 4.7, so the version is checked here.
  find_package(Kokkos QUIET)
  if(NOT Kokkos_FOUND OR Kokkos_VERSION VERSION_LESS 4.7)
    message(FATAL_ERROR "Squall needs Kokkos 4.7 or later. Set Kokkos_ROOT to its prefix, or run "
                        "scripts/quickstart.sh, which provides one.")
  endif()
endif()
set(SQUALL_BACKEND "" CACHE STRING "A backend that Kokkos must have: CUDA, HIP or SYCL")
if(SQUALL_BACKEND AND NOT Kokkos_ENABLE_${SQUALL_BACKEND})
  message(FATAL_ERROR "The Kokkos in ${Kokkos_DIR} was built without ${SQUALL_BACKEND}. "
                      "Set Kokkos_ROOT to one that has it, in a fresh build folder.")
endif()
if(Kokkos_ENABLE_CUDA OR Kokkos_ENABLE_HIP OR Kokkos_ENABLE_SYCL)
  set(SQUALL_GPU_BUILD ON)
endif()
find_package(Threads REQUIRED)

if(SQUALL_PARALLEL)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI 3.1 REQUIRED COMPONENTS CXX)
  find_package(PnetCDF 1.12 REQUIRED)
  find_package(NetCDFC) # for NetCDF-4
  find_package(UDUNITS2) # for the units in files of other tools
endif()

if(SQUALL_APPS)
  include(FetchContent)
  set(SQUALL_ARCHIVES "" CACHE PATH "A folder of source archives, to use instead of downloads")
  macro(squall_find_or_fetch name repository tag)
    set(archive https://github.com/${repository}/archive/refs/tags/${tag}.tar.gz)
    if(SQUALL_ARCHIVES) # They have the names under which GitHub serves them.
      string(REGEX REPLACE ".*/(.*)@v?" "\\1-" archive "${repository}@${tag}.tar.gz")
      set(archive "${SQUALL_ARCHIVES}/${archive}")
    endif()
    # CMake 3.25 takes a SYSTEM after the URL for a second URL.
    FetchContent_Declare(${name} SYSTEM URL "${archive}" FIND_PACKAGE_ARGS ${ARGN})
    FetchContent_MakeAvailable(${name})
  endmacro()

  find_package(ZLIB REQUIRED)
  find_package(LibArchive 3.4) # to read matrices from archives
  set(FMT_INSTALL ON) # squall::app links it, so a downloaded one is installed too.
  set(INSTALL_GTEST OFF)
  squall_find_or_fetch(fmt fmtlib/fmt 12.1.0 NAMES fmt)
  squall_find_or_fetch(nlohmann_json nlohmann/json v3.11.3 3.10)
  squall_find_or_fetch(tomlplusplus marzer/tomlplusplus v3.4.0 3.3)
  if(SQUALL_TESTS)
    squall_find_or_fetch(GTest google/googletest v1.14.0 NAMES GTest)
  endif()
endif()
