#!/usr/bin/env bash
# Runs squall-weather under ThreadSanitizer while a second thread writes its files.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname "$0")/lib/setup.sh"
cd "$SQUALL_ROOT"

configure_in races debug -DSQUALL_SANITIZE=thread -DSQUALL_BOUNDS_CHECK=OFF -DSQUALL_TESTS=OFF \
  -DCMAKE_CXX_FLAGS_DEBUG=-g1
build races squall-weather
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# The sanitizer cannot see how MPI and OpenMP order their own threads, which were built without it.
export OMP_NUM_THREADS=1 TSAN_OPTIONS='halt_on_error=1 exitcode=66 ignore_noninstrumented_modules=1 detect_deadlocks=0'
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
weather=("$SQUALL_ROOT/build/races/bin/squall-weather" --quiet --nx 40 --output o.nc --output-every 6
  --series-every 2 --checkpoint c.nc --checkpoint-every 9 --write-mode beside)
"${weather[@]}" --time 60
mpiexec -n 2 "${weather[@]}" --time 120 --restart c.nc
mpiexec -n 2 "${weather[@]}" --time 1e6 --restart c.nc --wall-time 2

# A record fails, and the checkpoint is written from its snapshot.
rm ./*.nc
status=0
(ulimit -f 7500 && PMIX_MCA_gds='hash' "${weather[@]}" --nx 200 --output-every 0.2 --time 60 2>failure.log) || status=$?
if [ $status != 1 ] || ! grep -q 'c.nc holds step' failure.log; then die "$(cat failure.log)"; fi
say "ThreadSanitizer found no race"
