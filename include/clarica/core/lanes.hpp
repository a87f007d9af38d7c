#pragma once

#include <vector>

// GCC 12 takes the deliberately undefined operands in its own AVX-512 intrinsics for faults
// (GCC bug 105593), and reports them even from system headers.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#include <Eigen/Core>
#pragma GCC diagnostic pop
#else
#include <Eigen/Core>
#endif

#if defined(__GNUC__)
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

/// How many independent values the library computes at once.
inline constexpr Index lane_count = 16;

/// Independent values in one to four vector registers. All of Eigen's array functions apply.
using Lanes = Eigen::Array<float, lane_count, 1>;

/// A writable view of one value for each coefficient of a frame.
using Values = Eigen::Map<Eigen::ArrayXf>;

/// A read-only view of one value for each coefficient of a frame.
using ConstValues = Eigen::Map<const Eigen::ArrayXf>;

/// A read-only view of a frame, with a column for each linked channel.
using Channels = Eigen::Map<const Eigen::ArrayXXf, 0, Eigen::OuterStride<>>;

namespace detail {

inline Lanes load(const float* from) { return Eigen::Map<const Lanes>(from); }

// NOLINTNEXTLINE(readability-non-const-parameter): written through the map
inline void store(float* to, const Lanes& lanes) { Eigen::Map<Lanes>{to} = lanes; }

constexpr Index divide_up(Index count, Index step) { return (count + step - 1) / step; }

/// Rounds up to whole Lanes.
constexpr Index padded(Index count) { return divide_up(count, lane_count) * lane_count; }

/// The i-th Lanes of a padded view.
template <class View>
Lanes lanes_at(const View& values, Index i) {
  return load(values.data() + i * lane_count);
}

inline void set_lanes(Values values, Index i, const Lanes& lanes) {
  store(values.data() + i * lane_count, lanes);
}

/// The sum of `term` over some values. `term` takes both Lanes and a float.
template <class Term>
CLARICA_FLATTEN float sum_of(const float* values, Index count, Term term) {
  Lanes lanes = Lanes::Zero();
  const Index whole = count - count % lane_count;
  for (Index i = 0; i < whole; i += lane_count) lanes += term(load(values + i));
  float rest = 0;
  for (Index i = 0; i < count % lane_count; ++i) rest += term(values[whole + i]);
  return lanes.sum() + rest;
}

/// Values in Lanes, padded with `fill`.
inline std::vector<Lanes> to_lanes(const std::vector<float>& values, float fill) {
  const auto size = static_cast<Index>(values.size());
  std::vector<Lanes> lanes(divide_up(size, lane_count), Lanes::Constant(fill));
  for (Index i = 0; i < size; ++i) lanes[i / lane_count][i % lane_count] = values[i];
  return lanes;
}

/// The exponential, clamped so that it neither overflows nor turns denormal. This and `log` are
/// not templates, so each is compiled once however many policies use it.
inline Lanes exp(const Lanes& x) { return x.max(-60.0F).min(40.0F).exp(); }

inline Lanes log(const Lanes& x) { return x.log(); }

/// Eigen 3.4 compares and selects one value at a time, so choices are made by arithmetic:
/// this is 1 where x is positive and 0 where it is not, for |x| over 1e-30.
inline Lanes is_positive(const Lanes& x) { return (x.min(1.0F).max(0.0F) * 1e30F).min(1.0F); }

/// Takes `chosen` where `mask` is 1 and `otherwise` where it is 0. Both must be finite.
inline Lanes choose(const Lanes& mask, const Lanes& chosen, const Lanes& otherwise) {
  return mask * chosen + (1.0F - mask) * otherwise;
}

}  // namespace detail
}  // namespace clarica
