#!/usr/bin/env bash
# From a fresh machine to a picture: builds the weather solver, and runs the rising thermal under MPI.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname "$0")/lib/setup.sh"
cd "$SQUALL_ROOT"

install_packages "${plotting_packages[@]}"
provide_plotting
if [ -e build/release/CMakeCache.txt ]; then configure release; else configure release -DSQUALL_TESTS=OFF; fi
build release squall-weather squall-tools

mkdir -p quickstart
say "Running the rising thermal on two ranks"
mpiexec -n 2 build/release/bin/squall-weather inputs/thermal.toml \
  --output quickstart/thermal.nc --report quickstart/thermal.json
build/release/bin/squall-plot quickstart/thermal.nc --output quickstart/thermal.png
say "Done: see quickstart/thermal.png, thermal.nc and thermal.json"
say "To use the programs: export PATH=$(printf %q "$PWD/build/release/bin${CONDA_PREFIX:+:$CONDA_PREFIX/bin}"):\$PATH"
