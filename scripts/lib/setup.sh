# shellcheck shell=bash
# Shared by the scripts that start from a fresh machine: installs what is missing, and configures.

SQUALL_ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
SQUALL_CACHE=${SQUALL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/squall}
# shellcheck source=scripts/lib/debian-kokkos.sh
source "$SQUALL_ROOT/scripts/lib/debian-kokkos.sh"
# shellcheck source=scripts/lib/packages.sh
source "$SQUALL_ROOT/scripts/lib/packages.sh"
# shellcheck source=scripts/lib/conda-mpi.sh
source "$SQUALL_ROOT/scripts/lib/conda-mpi.sh"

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

have() { command -v "$1" >/dev/null 2>&1; }

# in_turn FUNCTION ARGUMENT...: calls it while no other of these scripts is inside that function.
in_turn() {
  mkdir -p "$SQUALL_CACHE"
  (flock 9; "$@") 9>"$SQUALL_CACHE/$1.lock"
}

kokkos_is_installed() {
  local probe found=0
  probe=$(mktemp -d)
  cmake -S "$SQUALL_ROOT/cmake/kokkos-probe" -B "$probe" >/dev/null 2>&1 || found=1
  rm -rf "$probe"
  return $found
}

provide_kokkos() {
  [ -e "$1/toolchain.cmake" ] || unpack_debian_kokkos "$1"
  complete_debian_kokkos "$1"
}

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
      has_apt || die "Kokkos 4.7 or later was not found. Install it, and set Kokkos_ROOT to its prefix"
      in_turn provide_kokkos "$prefix"
      first+=(--toolchain "$prefix/toolchain.cmake")
    fi
  elif grep -qF "$prefix/" "$build/CMakeCache.txt"; then
    in_turn provide_kokkos "$prefix"
  fi
  say "Configuring build/$folder"
  if ! log=$(cmake -S "$SQUALL_ROOT" --preset "$preset" -B "$build" "${first[@]}" "$@" 2>&1); then
    printf '%s\n' "$log" >&2
    die "CMake could not configure the build. Its error above names what is missing, and docs/clusters.md says more"
  fi
}

# Login nodes limit a user's processes, so even a large machine gets at most eight.
job_count() {
  local cores
  cores=$(getconf _NPROCESSORS_ONLN)
  echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((cores < 8 ? cores : 8))}"
}

# A compiler is 5 to 10% faster if its heap has huge pages.
with_huge_pages() { GLIBC_TUNABLES=${GLIBC_TUNABLES:-glibc.malloc.hugetlb=1} "$@"; }

# build FOLDER [TARGET...]
build() {
  local folder=$1
  shift
  say "Building ${*:-everything}"
  with_huge_pages cmake --build "$SQUALL_ROOT/build/$folder" --parallel "$(job_count)" --target "${@:-all}"
}
