#!/usr/bin/env bash
# Compiles each header as the only include of a file, and fails on any warning.
# Usage: headers_alone.sh INCLUDE_DIR EIGEN_INCLUDE_DIR, with the compiler in CXX.
set -euo pipefail

cd "$1"
find clarica -name '*.h*' -print0 | xargs -0 -P 2 -I HEADER \
  "$CXX" -std=c++20 -fsyntax-only -Wall -Wextra -Wpedantic -Werror -I . -isystem "$2" \
  -include HEADER -x c++ /dev/null
