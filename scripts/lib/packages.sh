# shellcheck shell=bash
# Installs packages: with apt where that is possible, and otherwise from conda-forge.

is_debian() { grep -qx 'ID=debian' /etc/os-release 2>/dev/null; }

has_apt() { have apt-get && have dpkg-deb; }

# Debian 12, Ubuntu 24.04 and their successors. Earlier ones have too old a CMake and Python.
apt_is_recent() {
  has_apt && dpkg --compare-versions "$(dpkg-query -W -f '${Version}' apt)" ge 2.6
}

can_be_root() {
  [ "$(id -u)" = 0 ] || { have sudo && { sudo -n true 2>/dev/null || { [ -t 0 ] && sudo -v; }; }; }
}

# missing_packages PACKAGE...: prints those that apt has not installed.
missing_packages() {
  local package
  for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || echo "$package"
  done
}

# apt_install PACKAGE...: installs those that are missing, as root or through sudo.
apt_install() { in_turn install_missing "$@"; }

install_missing() {
  local missing elevate=()
  mapfile -t missing < <(missing_packages "$@")
  [ ${#missing[@]} -gt 0 ] || return 0
  can_be_root || die "some packages are missing. Have root run: apt-get install ${missing[*]}"
  [ "$(id -u)" = 0 ] || elevate=(sudo)
  say "Installing ${missing[*]}"
  "${elevate[@]}" apt-get -qq update
  "${elevate[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq install --no-install-recommends "${missing[@]}" >/dev/null
}

# install_llvm PACKAGE: that package of LLVM 22, which Debian 12 has only in its security suite, or
# else of LLVM 19. The two versions of OpenMP's headers cannot both be installed.
install_llvm() { apt_install "$1-22" libomp-22-dev || apt_install "$1-19" libomp-19-dev; }

install_slurm() {
  [ "$(id -u)" = 0 ] || die "slurmd needs root"
  if is_debian; then apt_install slurmctld slurmd slurm-client slurm-wlm-basic-plugins munge iproute2; fi
}

# provide_python_tools NAME REQUIREMENT...: installs them into the environment $SQUALL_CACHE/NAME.
provide_python_tools() {
  local place=$SQUALL_CACHE/$1 python=python3
  shift
  [ "$(cat "$place/installed" 2>/dev/null)" != "$*" ] || return 0
  if apt_is_recent && [ ! -e "$SQUALL_CACHE/conda/installed.yml" ]; then
    apt_install python3-venv ca-certificates
    python=/usr/bin/python3
  fi
  "$python" -m venv ${VENV_OPTION:+"$VENV_OPTION"} "$place"
  "$place/bin/pip" -q install "$@"
  echo "$*" >"$place/installed"
}

# What install_packages gets from apt for squall-plot. provide_plotting then adds the rest.
# shellcheck disable=SC2034
plotting_packages=(python3-matplotlib python3-netcdf4 python3-scipy python3-xarray)

# Debian has no packages of these three. CMake finds the environment, and has the tools use it.
provide_plotting() {
  if python3 -c 'import cf_units, cf_xarray, metpy' 2>/dev/null || ! apt_is_recent ||
    [ -n "$(missing_packages "${plotting_packages[@]}")" ]; then return 0; fi
  VENV_OPTION=--system-site-packages in_turn provide_python_tools plot-tools cf-units==3.3.0 cf-xarray==0.8.4 metpy==1.6.3
}

provide_mkdocs() {
  provide_python_tools site-tools mkdocs==1.6.1 mkdocs-material==9.8.3 pymdown-extensions==12.3 \
    latex2mathml==3.81.1 tree-sitter==0.27.0 tree-sitter-cpp==0.23.4
  export SQUALL_MKDOCS=$SQUALL_CACHE/site-tools/bin/mkdocs NO_MKDOCS_2_WARNING=1
}

# Prints the first of these programs. In a shell they are often functions, which leave a variable.
conda_program() {
  type -p micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}" | head -n 1 || true
}

# Makes the environment of packaging/environment.yml, or brings it up to date. Where there is apt,
# Kokkos comes from Debian instead.
provide_conda_packages() {
  local place=$SQUALL_CACHE/conda wanted=$SQUALL_CACHE/environment.yml action=create conda
  cp "$SQUALL_ROOT/packaging/environment.yml" "$wanted"
  if has_apt; then sed -i '/- kokkos/d' "$wanted"; fi
  [ "$(cat "$place/installed.yml" 2>/dev/null)" != "$(cat "$wanted")" ] || return 0
  conda=$(conda_program)
  [ -n "$conda" ] || die "install micromamba, which is needed to bring $place up to date"
  if [ -e "$place/installed.yml" ]; then action=update; else rm -rf "$place"; fi
  say "Installing packages from conda-forge into $place"
  CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$conda" env "$action" --quiet --prefix "$place" --file "$wanted" >/dev/null
  mv "$wanted" "$place/installed.yml"
}

use_conda_packages() {
  in_turn provide_conda_packages
  export CONDA_PREFIX=$SQUALL_CACHE/conda
  export PATH=$CONDA_PREFIX/bin:$PATH CMAKE_PREFIX_PATH=$CONDA_PREFIX${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
}

# install_packages [PACKAGE...]: what every build needs, and these of Debian's packages or their
# like. An MPI, a CMake or a Kokkos that the user has brought is left in charge.
install_packages() {
  local packages=("$@" g++ make zlib1g-dev libfmt-dev nlohmann-json3-dev libtomlplusplus-dev
    libarchive-dev libnetcdf-dev libudunits2-dev)
  have cmake || packages+=(cmake)
  have ninja || packages+=(ninja-build)
  case $(command -v mpiexec || true) in
    '' | /usr/bin/* | /bin/*) packages+=(libopenmpi-dev openmpi-bin libpnetcdf-dev) ;;
  esac

  if [ -e "$SQUALL_CACHE/conda/installed.yml" ]; then # Earlier builds are linked against it.
    use_conda_packages
  elif [ -n "${CONDA_PREFIX:-}" ] && [ -x "$CONDA_PREFIX/bin/mpiexec" ] && have cmake; then
    say "Using the packages of $CONDA_PREFIX"
  elif apt_is_recent && { [ -z "$(missing_packages "${packages[@]}")" ] || can_be_root; }; then
    apt_install "${packages[@]}"
  elif have cmake && have mpiexec && kokkos_is_installed; then
    say "Using the CMake, MPI and Kokkos that are installed"
  elif [ -n "$(conda_program)" ]; then
    use_conda_packages
  else
    die "install micromamba, which needs no root, and run this again. It brings all the rest from conda-forge.
To use a cluster's modules or Spack instead, see docs/clusters.md."
  fi
}
