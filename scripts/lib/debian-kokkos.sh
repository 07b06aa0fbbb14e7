# shellcheck shell=bash
# Unpacks Debian's own Kokkos packages into a private prefix, without changing the system.
#
# Debian 12 and 13 ship a Kokkos that is too old, so the packages come from the unstable suite of
# the machine's own mirror, with signatures checked. They need a newer C library than the system's,
# so that is unpacked beside them, and the toolchain file links programs against it.

# private_apt STATE ARGUMENTS...: apt-get on a sources list and state folder of our own.
private_apt() {
  local state=$1
  shift
  apt-get -qq -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=/dev/null \
    -o Dir::Etc::Preferences=/dev/null -o Dir::Etc::PreferencesParts=/dev/null \
    -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state/cache" -o Dir::State::status=/dev/null \
    -o Acquire::Languages=none -o APT::Default-Release= -o APT::Sandbox::User="$(id -un)" "$@"
}

debian_mirror() {
  # shellcheck disable=SC2016 # apt expands $(REPO_URI)
  apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE)' |
    awk -v suite="$(debian_codename)" '($2 == suite || $2 == "stable") && !found++ { print $1 }'
}

debian_codename() {
  sed -n 's/^VERSION_CODENAME=//p' /etc/os-release
}

download_debian_kokkos() {
  local state=$1 mirror runtime
  mirror=$(debian_mirror)
  [ -n "$mirror" ] || die "apt's sources name no Debian mirror to take Kokkos from"
  mkdir -p "$state/lists/partial" "$state/cache/archives/partial"
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror unstable main" \
    >"$state/sources.list"
  private_apt "$state" -o APT::Update::Error-Mode=any update
  (
    cd "$state" || exit
    private_apt "$state" download libkokkos-dev
    runtime=$(dpkg-deb -f libkokkos-dev_*.deb Depends | grep -oE 'libkokkos[0-9][0-9a-z.]*' | head -n 1)
    private_apt "$state" download "$runtime" libc6 libstdc++6 libgomp1 libgcc-s1
  )
}

# unpack_debian_kokkos PREFIX: leaves PREFIX/toolchain.cmake, which is written last.
unpack_debian_kokkos() {
  local prefix=$1 state=$1/apt deb lib loader
  say "Unpacking Debian's Kokkos into $prefix"
  rm -rf "$prefix"
  download_debian_kokkos "$state"
  for deb in "$state"/*.deb; do dpkg -x "$deb" "$prefix"; done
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
set(OpenMP_gomp_LIBRARY "$lib/libgomp.so.1" CACHE FILEPATH "The OpenMP runtime that this Kokkos needs")
set(CMAKE_EXE_LINKER_FLAGS_INIT
    "-Wl,--dynamic-linker=$loader,-rpath,$lib,--disable-new-dtags,--allow-shlib-undefined")
CMAKE
}
