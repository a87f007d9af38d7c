#!/usr/bin/env bash
# Times the compilation of a file that uses Enhancer<> against one that solves with Eigen::LLT.
# Arguments go to the compiler, which is $CXX. Needs hyperfine.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
ln -s "$root/include" include

cat >llt.cpp <<'CPP'
#include <Eigen/Dense>
Eigen::VectorXf solve(const Eigen::MatrixXf& a, const Eigen::VectorXf& b) { return a.llt().solve(b); }
CPP
cat >clarica.cpp <<'CPP'
#include <clarica/clarica.hpp>
std::vector<float> denoise(const std::vector<float>& noisy) {
  return clarica::Enhancer<>({.sample_rate = 16000}).enhance(noisy);
}
CPP

compile="${CXX:-c++} -std=c++20 -Iinclude $(pkg-config --cflags eigen3) $* -c"
hyperfine --runs 3 --command-name LLT "$compile llt.cpp" --command-name clarica "$compile clarica.cpp"
