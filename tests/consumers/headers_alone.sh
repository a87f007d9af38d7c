#!/usr/bin/env bash
# Compiles each header that users include as the only include of a file, and fails on any warning.
# Those are the top ones, and any other that the docs or the short examples name.
# Usage: headers_alone.sh INCLUDE_DIR EIGEN_INCLUDE_DIR, with the compiler in CXX.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
flags=(-std=c++20 -Wall -Wextra -Wpedantic -Werror -I . -isystem "$2")

cd "$1"
# Parsing Eigen would take most of the time, so it is done once.
echo '#include <clarica/core/eigen.hpp>' >"$work/eigen.hpp"
"$CXX" "${flags[@]}" "$work/eigen.hpp" -o "$work/eigen.hpp.gch"
{
  printf '%s\n' clarica/*.h*
  grep -rhoE 'clarica/[a-z_/]+\.hpp' ../README.md ../docs/*.md ../examples/*.?pp
} | sort -u | xargs -P 2 -I HEADER \
  "$CXX" "${flags[@]}" -fsyntax-only -include "$work/eigen.hpp" -include HEADER -x c++ /dev/null
