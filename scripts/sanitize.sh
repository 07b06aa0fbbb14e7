#!/usr/bin/env bash
# Runs the unit tests under the address and undefined-behaviour sanitizers, with every array index
# checked and with the compiler's warnings as errors. Arguments go to ctest.
# With --openmpi first, it does so against Open MPI 5 and PnetCDF 1.15.0, and adds the tests of the
# programs that depend on those.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname "$0")/lib/setup.sh"
cd "$SQUALL_ROOT"

install_packages libgtest-dev libgmock-dev
options=(-DSQUALL_TESTS=ON -DCMAKE_COMPILE_WARNING_AS_ERROR=ON "${reference_option[@]}")
folder=debug
if [ "${1:-}" = --openmpi ]; then
  shift
  install_packages "${plotting_packages[@]}" python3-pytest
  provide_plotting
  use_mpi openmpi
  folder=debug-openmpi
fi
configure_in $folder debug "${options[@]}"
build $folder unit_tests
run_tests=(ctest --test-dir "build/$folder" --output-on-failure --parallel "$(job_count)")
"${run_tests[@]}" --label-regex unit "$@"
if [ $folder = debug-openmpi ]; then
  build $folder squall-weather squall-storm squall-squaresum squall-spmv squall-hpcg
  PYTEST_ADDOPTS="-k 'not gives_its_digest'" "${run_tests[@]}" --tests-regex 'cli.(digests|launcher|parallel_output)'
fi
