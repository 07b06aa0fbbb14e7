#!/usr/bin/env bash
# scripts/check-kokkos.sh [--build-only] PREFIX [CMAKE ARGUMENT...]
# Builds all of Squall against the Kokkos that is installed in PREFIX, with that Kokkos's compiler,
# and runs the tests. Under HIP it also fails if a tuned kernel spills registers. --build-only is for
# a machine that lacks the device. The build folder is build/kokkos-NAME, after the prefix's own name.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname "$0")/lib/setup.sh"
run_tests=true
if [ "${1:-}" = --build-only ]; then run_tests=false && shift; fi
[ -d "${1:-}" ] || die "give the prefix of an installed Kokkos"
prefix=$(cd "$1" && pwd)
shift
config=$(find "$prefix"/lib* -name KokkosConfigCommon.cmake -print -quit 2>/dev/null || true)
[ -n "$config" ] || die "no Kokkos is installed in $prefix"
setting() { sed -n "s/^set($1 \"\?\([^\"]*\)\"\?)$/\1/Ip" "$config"; }

folder=kokkos-$(basename "$prefix")
build=$SQUALL_ROOT/build/$folder
options=(-DSQUALL_TESTS=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DKokkos_DIR="$(dirname "$config")")
# A Kokkos with CUDA sends the files that need it to nvcc by itself.
if [[ $(setting Kokkos_CXX_COMPILER_ID) != NVIDIA ]]; then
  export CXX=${CXX:-$(setting Kokkos_CXX_COMPILER)}
fi
if have ninja; then export CMAKE_GENERATOR=Ninja; fi
cmake -S "$SQUALL_ROOT" -B "$build" "${options[@]}" "${reference_option[@]}" "$@"
build "$folder"

if [[ $(setting Kokkos_DEVICES) = *HIP* ]]; then
  python3 "$SQUALL_ROOT/scripts/lib/hip_spills.py" "$build"
fi
if $run_tests; then ctest --test-dir "$build" --output-on-failure --parallel "$(job_count)"; fi
