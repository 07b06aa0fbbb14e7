#!/usr/bin/env bash
# Runs the unit tests under the address and undefined-behaviour sanitizers, with every array index
# checked and with the compiler's warnings as errors. Arguments go to ctest.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname "$0")/lib/setup.sh"
cd "$SQUALL_ROOT"

install_packages libgtest-dev libgmock-dev
configure debug -DSQUALL_TESTS=ON -DCMAKE_COMPILE_WARNING_AS_ERROR=ON "${reference_option[@]}"
build debug unit_tests
ctest --preset debug --parallel "$(job_count)" --label-regex unit "$@"
