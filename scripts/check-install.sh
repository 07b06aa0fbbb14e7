#!/usr/bin/env bash
# Tries what users get from build/release: an installation, an archive, the library in another
# project, and each header on its own. Run scripts/test.sh first.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname "$0")/lib/setup.sh"
build=$SQUALL_ROOT/build/release
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

say "Installing and packing"
cmake --install "$build" --prefix installed >/dev/null
cpack --config "$build/CPackConfig.cmake" -B packed >/dev/null
mkdir unpacked
tar -xzf packed/*.tar.gz -C unpacked --strip-components=1
for tree in installed unpacked; do
  # Both must outlive the checkout, so no script, CMake file or library path may lead back to it.
  if grep -rIF "$SQUALL_ROOT/" "$tree" || readelf -d "$tree"/bin/squall-{weather,storm,squaresum,spmv,hpcg,accept,suite} |
    grep -F "$SQUALL_ROOT/"; then
    die "the $tree copy needs the checkout"
  fi
  "$tree/bin/squall-weather" "$tree/share/squall/inputs/thermal.toml" --steps 5 --output w.nc --quiet
  "$tree/bin/squall-squaresum" --n 10 --quiet
  "$tree/bin/squall-spmv" spmv-file --quiet
  "$tree/bin/squall-hpcg" --nx 16 --quiet
  "$tree/bin/squall-report" compare cpu-small h100-small >/dev/null
  "$tree/share/squall/job_scripts/node-check.sh" --allow-shared --report "$work/accept.json"
  "$tree/bin/squall-report" merge accept.json --html fleet.html >/dev/null
  "$tree/bin/squall-plot" w.nc >/dev/null
  "$tree/bin/squall-study" convergence "$tree/bin/squall-weather --time 5" --grids 12 24 >/dev/null
  "$tree/bin/squall-job" --site slurm -- squall-weather | grep -F "$tree/bin/squall-weather" >/dev/null
done

cached() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"; }
for how in "CMAKE_PREFIX_PATH=$work/unpacked" "SQUALL_SOURCE_DIR=$SQUALL_ROOT"; do
  say "Building a separate project with ${how%%=*}"
  options=("-D$how") # An installation knows its Kokkos, but a checkout must be told.
  if [[ $how = SQUALL_SOURCE_DIR* ]]; then options+=(-DKokkos_DIR="$(cached Kokkos_DIR)"); fi
  cmake -S "$SQUALL_ROOT/tests/consumer" -B "${how%%=*}" "${options[@]}" >/dev/null
  cmake --build "${how%%=*}" --parallel "$(job_count)" >/dev/null
  "${how%%=*}/consumer" --kokkos-disable-warnings
done

build release all_verify_interface_header_sets
