#!/usr/bin/env bash
# Builds and tests Squall with another compiler or another MPI, in a build folder of that name.
#   clang         builds with Clang, and runs the unit tests and the decks that have digests
#   mpich         links against MPICH, and runs those and the tests that have several ranks
#   clang mpich   does both in one build
# MPICH and PnetCDF 1.15.0 come from conda-forge, through micromamba, mamba or conda. To use your own
# instead, set SQUALL_MPICH to a prefix that holds both.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname "$0")/lib/setup.sh"
cd "$SQUALL_ROOT"
[[ $* =~ ^(clang|mpich|clang\ mpich)$ ]] || die "give clang, mpich, or clang mpich"
folder=$1${2:+-$2}
options=(-DSQUALL_TESTS=ON -DCMAKE_COMPILE_WARNING_AS_ERROR=ON "${reference_option[@]}")
labels='unit|digests'
install_packages python3-matplotlib python3-netcdf4 \
  libgtest-dev libgmock-dev python3-pytest python3-scipy python3-xarray

provide_mpich() {
  ! grep -qs '"1.15.0"' "$1/include/pnetcdf.h" || return 0
  rm -rf "$1"
  local conda
  conda=$(conda_program)
  [ -n "$conda" ] || die "install micromamba, or set SQUALL_MPICH to a prefix with MPICH and PnetCDF"
  say "Installing MPICH into $1"
  "$conda" create --quiet --yes --prefix "$1" --override-channels --channel conda-forge \
    'mpich=5.0' 'libpnetcdf=1.15.0=mpi_mpich*' zlib >/dev/null
}

if [[ $folder = clang* ]]; then
  if is_debian; then install_llvm clang; fi
  CXX=$(type -p clang++-22 clang++-19 clang++ | head -n 1 || true)
  [ -n "$CXX" ] || die "Clang was not found"
  export CXX
fi
if [[ $folder = *mpich ]]; then
  mpich=${SQUALL_MPICH:-$SQUALL_CACHE/mpich}
  [ -n "${SQUALL_MPICH:-}" ] || in_turn provide_mpich "$mpich"
  export MPICH_CXX=${CXX:-c++}
  options+=(-DMPI_CXX_COMPILER="$mpich/bin/mpicxx" -DMPIEXEC_EXECUTABLE="$mpich/bin/mpiexec"
    -DPnetCDF_ROOT="$mpich" -DZLIB_ROOT="$mpich")
  labels+='|mpi'
fi

configure_in "$folder" release "${options[@]}"
build "$folder" unit_tests lifecycle_probe squall-weather squall-storm squall-squaresum squall-spmv
# The comparison with miniWeather takes a minute where MPICH has more ranks than cores.
ctest --test-dir "build/$folder" --output-on-failure --parallel "$(job_count)" \
  --label-regex "$labels" --exclude-regex miniweather

if [[ $folder = *mpich ]] && mpiexec --version 2>&1 | grep -qE 'Open ?(MPI|RTE)'; then
  mpiexec -n 2 "build/$folder/bin/squall-squaresum" --n 10 >"build/$folder/wrong-launcher.log" 2>&1 &&
    die "under Open MPI's launcher, two copies of a program for MPICH were left to pass"
  say "Under Open MPI's launcher, a program for MPICH does not run"
fi
