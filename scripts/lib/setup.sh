# shellcheck shell=bash
# Shared by the scripts that start from a fresh machine: installs what is missing, and configures.

SQUALL_ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
SQUALL_CACHE=${SQUALL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/squall}
# shellcheck source=scripts/lib/debian-kokkos.sh
source "$SQUALL_ROOT/scripts/lib/debian-kokkos.sh"

# Open MPI refuses root, and more ranks than cores, unless it is told otherwise.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe

reference_option=()
if [ -n "${SQUALL_REFERENCE_DIR:-}" ]; then
  # shellcheck disable=SC2034 # for the scripts that configure tests
  reference_option=(-DSQUALL_REFERENCE_DIR="$(cd "$SQUALL_REFERENCE_DIR" && pwd)")
fi

say() { printf '==> %s\n' "$*"; }

die() {
  printf 'squall: %s\n' "$*" >&2
  exit 1
}

is_debian() { grep -qx 'ID=debian' /etc/os-release 2>/dev/null; }

have() { command -v "$1" >/dev/null 2>&1; }

# in_turn FUNCTION ARGUMENT...: calls it while no other of these scripts is inside that function.
in_turn() {
  mkdir -p "$SQUALL_CACHE"
  (flock 9; "$@") 9>"$SQUALL_CACHE/$1.lock"
}

# apt_install PACKAGE...: installs those that are missing, as root or through sudo.
apt_install() { in_turn install_missing "$@"; }

install_missing() {
  local package missing=() elevate=()
  for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  if [ "$(id -u)" != 0 ]; then
    if ! have sudo || ! { sudo -n true 2>/dev/null || { [ -t 0 ] && sudo -v; }; }; then
      die "some packages are missing. Have root run: apt-get install ${missing[*]}"
    fi
    elevate=(sudo)
  fi
  say "Installing ${missing[*]}"
  "${elevate[@]}" apt-get -qq update
  "${elevate[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq install --no-install-recommends "${missing[@]}" >/dev/null
}

# install_llvm PACKAGE: that package of LLVM 22, which Debian 12 has only in its security suite, or
# else of LLVM 19. The two versions of OpenMP's headers cannot both be installed.
install_llvm() { apt_install "$1-22" libomp-22-dev || apt_install "$1-19" libomp-19-dev; }

# provide_python_tools NAME REQUIREMENT...: installs them into the environment $SQUALL_CACHE/NAME.
provide_python_tools() {
  local place=$SQUALL_CACHE/$1
  shift
  [ "$(cat "$place/installed" 2>/dev/null)" != "$*" ] || return 0
  if is_debian; then apt_install python3-venv; fi
  /usr/bin/python3 -m venv "$place"
  "$place/bin/pip" -q install "$@"
  echo "$*" >"$place/installed"
}

install_slurm() {
  [ "$(id -u)" = 0 ] || die "slurmd needs root"
  if is_debian; then apt_install slurmctld slurmd slurm-client slurm-wlm-basic-plugins munge iproute2; fi
}

explain_installation() {
  cat >&2 <<TEXT
squall: $1.
Squall needs a C++20 compiler, CMake 3.25, Kokkos 4.7 or later, MPI, PnetCDF and zlib, and for plots
Python with matplotlib and netCDF4. Get them in one of these ways, then run this script again:
  conda-forge   conda env create -f packaging/environment.yml && conda activate squall
  Spack         spack install kokkos +openmp parallel-netcdf cmake && spack load kokkos parallel-netcdf cmake
  site modules  module load cmake kokkos parallel-netcdf   (job_scripts/sites has names for some sites)
If Kokkos is installed where CMake does not look, set Kokkos_ROOT to its prefix.
TEXT
  exit 1
}

# install_packages [PACKAGE...]: what every build needs, and these. An MPI or a CMake that the user
# has brought is left in charge.
install_packages() {
  local packages=("$@")
  if is_debian && [ -z "${CONDA_PREFIX:-}" ]; then
    packages+=(g++ make zlib1g-dev libfmt-dev nlohmann-json3-dev libtomlplusplus-dev
      libarchive-dev libnetcdf-dev libudunits2-dev debian-archive-keyring)
    have cmake || packages+=(cmake)
    have ninja || packages+=(ninja-build)
    case $(command -v mpiexec || true) in
      '' | /usr/bin/* | /bin/*) packages+=(libopenmpi-dev openmpi-bin libpnetcdf-dev) ;;
    esac
    apt_install "${packages[@]}"
  fi
  have cmake || explain_installation "CMake was not found"
  have mpiexec || explain_installation "mpiexec was not found"
}

kokkos_is_installed() {
  local probe found=0
  probe=$(mktemp -d)
  cmake -S "$SQUALL_ROOT/cmake/kokkos-probe" -B "$probe" >/dev/null 2>&1 || found=1
  rm -rf "$probe"
  return $found
}

provide_kokkos() { [ -e "$1/toolchain.cmake" ] || unpack_debian_kokkos "$1"; }

# configure PRESET [CMAKE ARGUMENT...]. A build folder keeps the Kokkos that it first found.
configure() { configure_in "$1" "$@"; }

# configure_in FOLDER PRESET [CMAKE ARGUMENT...]: the same, in build/FOLDER.
configure_in() {
  local folder=$1 preset=$2 first=() prefix=$SQUALL_CACHE/kokkos log
  shift 2
  local build=$SQUALL_ROOT/build/$folder
  if [ ! -e "$build/build.ninja" ] && [ ! -e "$build/Makefile" ]; then
    first=(--fresh)
    if have ninja; then first+=(-G Ninja); fi
    if ! kokkos_is_installed; then
      is_debian || explain_installation "Kokkos 4.7 or later was not found"
      in_turn provide_kokkos "$prefix"
      first+=(--toolchain "$prefix/toolchain.cmake")
    fi
  elif [ ! -e "$prefix/toolchain.cmake" ] && grep -qF "$prefix/" "$build/CMakeCache.txt"; then
    in_turn provide_kokkos "$prefix"
  fi
  say "Configuring build/$folder"
  if ! log=$(cmake -S "$SQUALL_ROOT" --preset "$preset" -B "$build" "${first[@]}" "$@" 2>&1); then
    printf '%s\n' "$log" >&2
    explain_installation "CMake could not configure the build"
  fi
}

# Login nodes limit a user's processes, so even a large machine gets at most eight.
job_count() {
  local cores
  cores=$(getconf _NPROCESSORS_ONLN)
  echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((cores < 8 ? cores : 8))}"
}

# build FOLDER [TARGET...]
build() {
  local folder=$1
  shift
  say "Building ${*:-everything}"
  cmake --build "$SQUALL_ROOT/build/$folder" --parallel "$(job_count)" --target "${@:-all}"
}
