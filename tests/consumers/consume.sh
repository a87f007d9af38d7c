#!/usr/bin/env bash
# Builds and runs a user's program in a folder outside the checkout, getting clarica by one route.
# Usage: consume.sh ROUTE BUILD_DIR EIGEN_INCLUDE_DIR, with the compiler in CXX.
set -euo pipefail

route=$1 build=$2 eigen=$3
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

with_cmake() {
  # An empty build type shows whether clarica sets one.
  cmake -S "$here/$1" -B . -DCMAKE_BUILD_TYPE= "${@:2}"
  cmake --build .
}

with_flags() { "$CXX" -std=c++20 "$@" -o app; }

case $route in
  find_package)
    cpack --config "$build/CPackConfig.cmake" -B packed
    mkdir unpacked
    tar -xf packed/*.tar.gz -C unpacked --strip-components=1
    rm -r packed
    with_cmake find_package -DCMAKE_PREFIX_PATH="$work/unpacked" -Dsources="main.cpp;denoise.cpp"
    ;;
  pkg_config)
    cmake --install "$build" --prefix installed
    mv installed moved
    read -ra flags < <(PKG_CONFIG_PATH=moved/share/pkgconfig pkg-config --cflags clarica)
    with_flags "${flags[@]}" "$here/app/small.cpp"
    ;;
  c)
    cmake --install "$build" --prefix installed
    mv installed moved
    read -ra flags < <(PKG_CONFIG_PATH=$(echo moved/lib*/pkgconfig) pkg-config --cflags --libs clarica-c)
    cc -std=c23 "$root/examples/c/denoise.c" "${flags[@]}" -o linked
    with_cmake c -DCMAKE_PREFIX_PATH="$work/moved" -DCMAKE_DISABLE_FIND_PACKAGE_Eigen3=ON
    [[ $(head -c 9600 /dev/zero | ./app | wc -c) == 9600 ]]
    exit
    ;;
  old_standard)
    for header in clarica evaluation network_training studio; do
      "$CXX" -std=c++17 -fsyntax-only -I "$root/include" -x c++ - <<<"#include <clarica/$header.hpp>" 2>errors && exit 1
      [[ $(grep -c 'error: ' errors) == 1 ]]
      grep 'clarica/clarica.h>' errors
    done
    exit
    ;;
  fetch_content)
    with_cmake fetch_content -Dclarica_url="file://$root" \
      -Dclarica_tag="$(git -C "$root" rev-parse HEAD)"
    ;;
  own_eigen) with_cmake add_subdirectory -Down_eigen="$eigen" -DFETCHCONTENT_FULLY_DISCONNECTED=ON ;;
  # A local copy stands in for the download, so that the tests need no network.
  fetched_eigen) with_cmake add_subdirectory -DFETCHCONTENT_SOURCE_DIR_EIGEN="$eigen" ;;
  include_path) with_flags -I "$root/include" -I "$eigen" "$here/app/small.cpp" ;;
  *) echo "no such route: $route" >&2 && exit 2 ;;
esac
./app
