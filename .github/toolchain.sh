#!/usr/bin/env bash
# Makes conda-forge's GCC 16 and CMake 4.4 the defaults of a throwaway Debian 12, whose own are too
# old. They build against Debian's libraries. Usage: toolchain.sh [ROOT], to try it in a folder.
set -euo pipefail

root=${1:-}
tools=$root/opt/toolchain bin=$root/usr/local/bin clang=$root/usr/lib/llvm-22/bin
mkdir -p "$bin" "$clang" "$root/etc/ld.so.conf.d"
micromamba create --quiet --yes --prefix "$tools/gcc" --channel conda-forge gxx_impl_linux-64=16
micromamba create --quiet --yes --prefix "$tools/cmake" --channel conda-forge cmake=4.4
ln -sf "$tools"/cmake/bin/{cmake,cpack,ctest} "$bin"

for pair in cc:gcc gcc:gcc c++:g++ g++:g++; do
  cat >"$bin/${pair%:*}" <<END
#!/bin/sh
exec "$tools/gcc/bin/x86_64-conda-linux-gnu-${pair#*:}" --sysroot=/ -B/usr/lib/x86_64-linux-gnu \\
  -idirafter /usr/include/x86_64-linux-gnu "\$@"
END
  chmod +x "$bin/${pair%:*}"
done

# Clang and the loader take this GCC's standard library too.
echo --gcc-install-dir="$(echo "$tools"/gcc/lib/gcc/*/16*)" >"$clang/x86_64-pc-linux-gnu.cfg"
echo "$tools/gcc/lib" >"$root/etc/ld.so.conf.d/00-toolchain.conf"
[[ -n $root ]] || ldconfig
