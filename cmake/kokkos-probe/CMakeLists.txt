# Configures only if a recent enough Kokkos is installed. scripts/lib/setup.sh asks it.
cmake_minimum_required(VERSION 3.25)
project(KokkosProbe LANGUAGES CXX)
find_package(Kokkos REQUIRED)
if(Kokkos_VERSION VERSION_LESS 4.7)
  message(FATAL_ERROR "Kokkos ${Kokkos_VERSION} is too old")
endif()
