#pragma once

#include <Eigen/Core>

#include "clarica/core/namespaces.hpp"

// Define CLARICA_NO_FORCED_INLINING for a build under sanitizers, which then compiles far sooner.
#if defined(__GNUC__) && !defined(CLARICA_NO_FORCED_INLINING)
/// Inlines all that a hot loop calls, which -O2 would not do for Eigen's expressions.
#define CLARICA_FLATTEN [[gnu::flatten]]
/// The same for a large kernel, which is itself kept out of line so that it is compiled once.
#define CLARICA_KERNEL [[gnu::flatten, gnu::noinline]]
/// Unrolls the next loop, so that the array it indexes can live in registers.
#define CLARICA_UNROLL _Pragma("GCC unroll 16")
#else
#define CLARICA_FLATTEN
#define CLARICA_KERNEL
#define CLARICA_UNROLL
#endif

namespace clarica {

using Eigen::Index;

/// A writable view of one value for each coefficient of a frame.
using Values = Eigen::Map<Eigen::ArrayXf>;

/// A read-only view of one value for each coefficient of a frame.
using ConstValues = Eigen::Map<const Eigen::ArrayXf>;

/// A read-only view of a frame, as one column.
using Channels = Eigen::Map<const Eigen::ArrayXXf, 0, Eigen::OuterStride<>>;

}  // namespace clarica
