#pragma once

#include <vector>

#include "clarica/core/lanes.hpp"

namespace clarica::kit {

/// Reads 16 floats.
inline Lanes load(const float* from) { return Lanes::load(from); }

/// Writes 16 floats.
inline void store(float* to, const Lanes& lanes) { lanes.store(to); }

/// Adds to 16 floats.
inline void add_to(float* to, const Lanes& lanes) { store(to, load(to) + lanes); }

/// The quotient, rounded up.
constexpr Index divide_up(Index count, Index step) { return (count + step - 1) / step; }

/// Rounds up to whole Lanes.
constexpr Index padded(Index count) { return divide_up(count, lane_count) * lane_count; }

/// The i-th Lanes of a padded view.
template <class View>
Lanes lanes_at(const View& values, Index i) {
  return load(values.data() + i * lane_count);
}

/// Writes the i-th Lanes of a padded view.
inline void set_lanes(Values values, Index i, const Lanes& lanes) {
  store(values.data() + i * lane_count, lanes);
}

/// The sum of `term` over some values. `term` takes both Lanes and a float.
template <class Term>
CLARICA_FLATTEN float sum_of(const float* values, Index count, Term term) {
  Lanes lanes = 0;
  const Index whole = count - count % lane_count;
  for (Index i = 0; i < whole; i += lane_count) lanes += term(load(values + i));
  float rest = 0;
  for (Index i = 0; i < count % lane_count; ++i) rest += term(values[whole + i]);
  return lanes.sum() + rest;
}

/// The sum of the products of two runs of values.
CLARICA_FLATTEN inline float dot(const float* a, const float* b, Index count) {
  Lanes lanes = 0;
  const Index whole = count - count % lane_count;
  for (Index i = 0; i < whole; i += lane_count)
    lanes = multiply_add(load(a + i), load(b + i), lanes);
  float rest = 0;
  for (Index i = 0; i < count % lane_count; ++i) rest += a[whole + i] * b[whole + i];
  return lanes.sum() + rest;
}

/// Values in Lanes, padded with `fill`.
inline std::vector<Lanes> to_lanes(const std::vector<float>& values, float fill) {
  const auto size = static_cast<Index>(values.size());
  std::vector<Lanes> lanes(divide_up(size, lane_count), Lanes(fill));
  for (Index i = 0; i < size; ++i) lanes[i / lane_count][i % lane_count] = values[i];
  return lanes;
}

/// The exponential, clamped so that it neither overflows nor turns denormal.
inline Lanes clamped_exp(const Lanes& x) { return x.max(-60.0F).min(40.0F).exp(); }

}  // namespace clarica::kit
