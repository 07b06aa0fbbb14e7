# shellcheck shell=bash
# Unpacks Debian's own Kokkos packages into a private prefix, without changing the system.
#
# Debian 12 and 13 and Ubuntu ship a Kokkos that is too old, so the packages come from Debian's
# unstable suite, with signatures checked. They need a newer C library than the system's, so that is
# unpacked beside them, and the toolchain file links programs against it. None of this needs root.

# private_apt ARGUMENTS...: apt-get with its state in the current folder. It reads the sources.list
# that is there, or else the system's sources.
private_apt() {
  local sources=()
  if [ -e sources.list ]; then
    sources=(-o Dir::Etc::SourceList="$PWD/sources.list" -o Dir::Etc::SourceParts=/dev/null)
  fi
  mkdir -p lists/partial cache/archives/partial
  apt-get -qq "${sources[@]}" -o Dir::Etc::Preferences=/dev/null -o Dir::Etc::PreferencesParts=/dev/null \
    -o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD/cache" -o Dir::State::status=/dev/null \
    -o Acquire::Languages=none -o APT::Default-Release= -o APT::Sandbox::User="$(id -un)" "$@"
}

# unpack_here PACKAGE: unpacks it into the folder of its name.
unpack_here() {
  private_apt download "$1" && dpkg-deb -x "$1"_*.deb "$1" && rm "$1"_*.deb
}

own_debian_mirror() {
  local codename
  codename=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  # shellcheck disable=SC2016 # apt expands $(REPO_URI)
  apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE)' |
    awk -v suite="$codename" '($2 == suite || $2 == "stable") && !found++ { print $1 }'
}

# use_suite MIRROR SUITE: makes that the only source, if the keys in the current folder sign it.
use_suite() {
  echo "deb [signed-by=$PWD/keys.gpg] $1 $2 main" >sources.list
  private_apt -o APT::Update::Error-Mode=any update
}

# Leaves the packages in the current folder. Ubuntu has Debian's keys as a package, and the address
# of Debian's mirror in another. Keys that are too old for the unstable suite still sign one of the
# stable ones, which has newer keys.
download_debian_kokkos() {
  local keys=/usr/share/keyrings/debian-archive-keyring.gpg mirror=${SQUALL_DEBIAN_MIRROR:-} suite runtime
  if is_debian; then
    mirror=${mirror:-$(own_debian_mirror)}
    cp "$keys" keys.gpg
  else
    private_apt update || true # One broken source of the system's need not stop this.
    { unpack_here debian-archive-keyring && unpack_here debootstrap; } ||
      die "apt could not download debian-archive-keyring and debootstrap. On Ubuntu, run: sudo add-apt-repository universe"
    mirror=${mirror:-$(sed -n 's/^DEF_MIRROR="\(.*\)"$/\1/p' debootstrap/usr/sbin/debootstrap)}
    cp "debian-archive-keyring$keys" keys.gpg
  fi
  [ -n "$mirror" ] || die "there is no Debian mirror to take Kokkos from. Set SQUALL_DEBIAN_MIRROR to one"
  if ! use_suite "$mirror" unstable 2>/dev/null; then
    for suite in oldoldstable oldstable stable; do
      if use_suite "$mirror" $suite 2>/dev/null && unpack_here debian-archive-keyring; then
        cp "debian-archive-keyring$keys" keys.gpg
      fi
    done
    use_suite "$mirror" unstable || die "Kokkos could not be downloaded from $mirror. Set SQUALL_DEBIAN_MIRROR to another mirror"
  fi
  private_apt download libkokkos-dev
  runtime=$(dpkg-deb -f libkokkos-dev_*.deb Depends | grep -oE 'libkokkos[0-9][0-9a-z.]*' | head -n 1)
  private_apt download "$runtime" libc6 libstdc++6 libgomp1 libgcc-s1
}

# unpack_debian_kokkos PREFIX: leaves PREFIX/toolchain.cmake, which is written last.
unpack_debian_kokkos() {
  local prefix=$1 state=$1/apt deb lib loader
  say "Unpacking Debian's Kokkos into $prefix"
  rm -rf "$prefix"
  mkdir -p "$state"
  (cd "$state" || exit; download_debian_kokkos)
  for deb in "$state"/*.deb; do dpkg-deb -x "$deb" "$prefix"; done
  rm -rf "$state"

  lib=$(dirname "$(find "$prefix/usr/lib" -name libc.so.6 | head -n 1)")
  loader=$(find "$lib" -maxdepth 1 -name 'ld-linux*' | head -n 1)
  # The CMake files hold absolute paths, and name two empty archives that the package omits.
  find "$prefix" -name 'Kokkos*.cmake' -exec sed -i -E \
    "s#([\"; ])/usr(/(lib|include|bin)[^\";]*([kK]okkos[^\";]*)|/include|)([\";])#\\1$prefix/usr\\2\\5#g" {} +
  for deb in algorithms simd; do
    [ -e "$lib/libkokkos$deb.a" ] || printf '!<arch>\n' >"$lib/libkokkos$deb.a"
  done

  cat >"$prefix/toolchain.cmake" <<CMAKE
set(Kokkos_ROOT "$prefix/usr" CACHE PATH "Debian's Kokkos, unpacked by Squall's scripts")
set(Kokkos_DIR "$(dirname "$(find "$prefix" -name KokkosConfig.cmake)")" CACHE PATH "Conda's compilers would not look there")
set(OpenMP_gomp_LIBRARY "$lib/libgomp.so.1" CACHE FILEPATH "The OpenMP runtime that this Kokkos needs")
set(CMAKE_EXE_LINKER_FLAGS_INIT
    "-Wl,--dynamic-linker=$loader,-rpath,$lib,--disable-new-dtags,--allow-shlib-undefined")
CMAKE
}

# complete_debian_kokkos PREFIX: has Kokkos's own package pass on what the toolchain file sets, so
# that any project which finds this Kokkos can link without that file.
complete_debian_kokkos() {
  local toolchain=$1/toolchain.cmake config
  config=$(find "$1" -name KokkosConfig.cmake)
  ! grep -q 'Squall' "$config" || return 0
  {
    grep OpenMP_gomp_LIBRARY "$toolchain"
    cat "$config"
    echo "set_property(TARGET Kokkos::kokkoscore APPEND PROPERTY INTERFACE_LINK_OPTIONS # for Squall"
    grep -e -Wl, "$toolchain"
  } >"$config.new"
  mv "$config.new" "$config"
}
