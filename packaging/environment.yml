# The scripts make this environment for a user who has no root. To make it yourself:
#   conda env create -f packaging/environment.yml && conda activate squall
name: squall
channels: [conda-forge, nodefaults]
dependencies:
  - cxx-compiler
  - binutils
  - cmake >=3.25
  - ninja
  - kokkos >=4.7
  - openmpi
  - libpnetcdf * mpi_openmpi_*
  - libnetcdf
  - libarchive
  - udunits2
  - python >=3.11
  - zlib
  - fmt
  - nlohmann_json
  - tomlplusplus
  - matplotlib-base
  - netcdf4
  - cf-units
  - cf_xarray
  - metpy
  # For the tests
  - git
  - gtest
  - gmock
  - pytest
  - scipy
  - lz4-c
  - shellcheck
