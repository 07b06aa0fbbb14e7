#!/usr/bin/env bash
# From a fresh machine to the test results. Arguments go to ctest, as in `scripts/test.sh -R weather`.
#   SQUALL_PRESET         the CMake preset (release)
#   SQUALL_REFERENCE_DIR  a folder with weather/reference and matrices; without it, those tests are skipped
#   SQUALL_FULL_SIZE      1 to run the slowest problems at the sizes of their decks and of the manual
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname "$0")/lib/setup.sh"
preset=${SQUALL_PRESET:-release}
options=(-DSQUALL_TESTS=ON "${reference_option[@]}")
cd "$SQUALL_ROOT"

install_packages python3-matplotlib python3-netcdf4 \
  libgtest-dev libgmock-dev python3-pytest python3-scipy python3-xarray lz4 netcdf-bin shellcheck gfortran
if have gfortran; then options+=(-DSQUALL_FORTRAN=ON); fi
configure "$preset" "${options[@]}"
build "$preset"
ctest --preset "$preset" --parallel "$(job_count)" "$@"
