#!/usr/bin/env bash
# Builds and tests Squall with another compiler or another MPI, in a build folder of that name.
#   clang         builds with Clang, and runs the unit tests and the decks that have digests
#   mpich         links against MPICH, and runs those and the tests that have several ranks
#   openmpi       does the same with Open MPI 5 and PnetCDF 1.15.0
#   clang mpich   does both in one build, as does clang openmpi
# The MPI and its PnetCDF come from conda-forge, through micromamba, mamba or conda. To use your own
# instead, set SQUALL_MPICH or SQUALL_OPENMPI to a prefix that holds both.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname "$0")/lib/setup.sh"
cd "$SQUALL_ROOT"
[[ $* =~ ^(clang|(clang\ )?(mpich|openmpi))$ ]] || die "give clang, mpich or openmpi, or clang and one of the others"
mpi=${2:-${1#clang}}
folder=$1${2:+-$2}
options=(-DSQUALL_TESTS=ON -DCMAKE_COMPILE_WARNING_AS_ERROR=ON "${reference_option[@]}")
labels='unit|digests'
install_packages "${plotting_packages[@]}" libgtest-dev libgmock-dev python3-pytest python3-scipy
provide_plotting

if [[ $folder = clang* ]]; then
  if is_debian; then install_llvm clang; fi
  CXX=$(type -p clang++-22 clang++-19 clang++ | head -n 1 || true)
  [ -n "$CXX" ] || die "Clang was not found"
  export CXX
fi
if [ -n "$mpi" ]; then
  use_mpi "$mpi"
  labels+='|mpi'
fi

# With the usual compiler only the libraries are on trial, and -O1 builds in half the time.
if [[ $folder != clang* ]]; then options+=('-DCMAKE_CXX_FLAGS_RELEASE=-O1 -DNDEBUG'); fi
configure_in "$folder" release "${options[@]}"
build "$folder" unit_tests lifecycle_probe squall-weather squall-storm squall-squaresum squall-spmv squall-hpcg
# The comparison with miniWeather takes a minute where MPICH has more ranks than cores.
ctest --test-dir "build/$folder" --output-on-failure --parallel "$(job_count)" \
  --label-regex "$labels" --exclude-regex miniweather

if [ "$mpi" = mpich ] && mpiexec --version 2>&1 | grep -qE 'Open ?(MPI|RTE)'; then
  mpiexec -n 2 "build/$folder/bin/squall-squaresum" --n 10 >"build/$folder/wrong-launcher.log" 2>&1 &&
    die "under Open MPI's launcher, two copies of a program for MPICH were left to pass"
  say "Under Open MPI's launcher, a program for MPICH does not run"
fi
