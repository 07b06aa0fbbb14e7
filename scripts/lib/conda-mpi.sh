# shellcheck shell=bash
# Other MPI libraries than the system's, each with its PnetCDF, from conda-forge.

provide_mpi() {
  [ ! -e "$2/include/pnetcdf.h" ] || return 0
  local conda log packages=('mpich=5.0' 'libpnetcdf=*=mpi_mpich*')
  if [ "$1" = openmpi ]; then packages=('openmpi=5.0' 'libpnetcdf=1.15.0=mpi_openmpi*'); fi
  conda=$(conda_program)
  [ -n "$conda" ] || die "install micromamba, or set SQUALL_${1^^} to a prefix with that MPI and PnetCDF"
  say "Installing ${packages[*]} into $2"
  log=$("$conda" create --yes --prefix "$2" --override-channels --channel conda-forge \
    "${packages[@]}" zlib 2>&1) || die "$log"
}

# use_mpi mpich|openmpi: adds CMake's arguments for it to the array `options`.
use_mpi() {
  local own_prefix=SQUALL_${1^^}
  local prefix=${!own_prefix:-$SQUALL_CACHE/$1}
  [ -n "${!own_prefix:-}" ] || in_turn provide_mpi "$1" "$prefix"
  export MPICH_CXX=${CXX:-c++} OMPI_CXX=${CXX:-c++}
  if [ "$1" = openmpi ]; then export OMPI_MCA_btl=self,sm; fi # Version 4 calls the second vader.
  options+=(-DMPI_CXX_COMPILER="$prefix/bin/mpicxx" -DMPIEXEC_EXECUTABLE="$prefix/bin/mpiexec"
    -DPnetCDF_ROOT="$prefix" -DZLIB_ROOT="$prefix")
}
