#!/usr/bin/env bash
# From a fresh machine to the test results: scripts/test.sh [--all] [CTEST ARGUMENT...]
# Without --all, the longest tests of the command line are left out, unless an argument chooses tests.
#   SQUALL_PRESET         the CMake preset (release)
#   SQUALL_REFERENCE_DIR  a folder with weather/reference and matrices; without it, those tests are skipped
#   SQUALL_FULL_SIZE      1 to run the slowest problems at the sizes of their decks and of the manual
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname "$0")/lib/setup.sh"
preset=${SQUALL_PRESET:-release}
options=(-DSQUALL_TESTS=ON "${reference_option[@]}")
left_out=
cd "$SQUALL_ROOT"

install_packages "${plotting_packages[@]}" libgtest-dev libgmock-dev python3-pytest \
  python3-scipy python3-wheel lz4 netcdf-bin shellcheck gfortran git
provide_plotting
if [ "${1:-}" = --all ]; then
  shift
  provide_mkdocs
  if is_debian; then
    provide_python_tools cf-checker compliance-checker==6.1.0
    export SQUALL_CF_CHECKER=$SQUALL_CACHE/cf-checker/bin/compliance-checker
  fi
elif [[ ! " $* " =~ \ (-R|-L|--tests-regex|--label-regex|--rerun-failed) ]]; then
  set -- --label-exclude long "$@"
  left_out=yes
fi
if have gfortran; then options+=(-DSQUALL_FORTRAN=ON); fi
configure "$preset" "${options[@]}"
build "$preset"
ctest --preset "$preset" --parallel "$(job_count)" "$@"
if [ -n "$left_out" ]; then
  say "Not run without --all: $(ctest --preset "$preset" -N -L long | sed -n 's/^ *Test *#[0-9]*: //p' | paste -sd ' ')"
fi
