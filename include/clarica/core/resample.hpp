#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>
#include <vector>

#include "clarica/core/lane_tools.hpp"

namespace clarica::detail {

/// A Kaiser-windowed sinc interpolator, for measuring and training. Enhancing never resamples.
class Resampler {
 public:
  /// `cutoff` is a share of the input's Nyquist frequency. The filter spans `zero_crossings` on
  /// each side, and `beta` trades its transition width against its stop band.
  Resampler(double cutoff, double zero_crossings, double beta)
      : taps_(padded(static_cast<Index>(std::ceil(2 * zero_crossings / cutoff)))),
        table_((phases + 1) * taps_) {
    for (Index phase = 0; phase <= phases; ++phase) {
      for (Index tap = 0; tap < taps_; ++tap) {
        const Index whole = tap + 1 - taps_ / 2;
        const double x =
            cutoff * (static_cast<double>(whole) - static_cast<double>(phase) / phases);
        const double inside = 1 - x * x / (zero_crossings * zero_crossings);
        if (inside < 0) continue;
        const double sinc = x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x);
        table_[phase * taps_ + tap] = static_cast<float>(
            cutoff * sinc * bessel_i0(beta * std::sqrt(inside)) / bessel_i0(beta));
      }
    }
  }

  /// Sets out[n] to the signal at `start` + n `step`, in input samples. Outside, it is zero.
  CLARICA_FLATTEN void read(std::span<const float> in, double start, double step,
                            std::span<float> out) const {
    const auto length = static_cast<Index>(in.size());
    for (std::size_t n = 0; n < out.size(); ++n) {
      const double position = start + static_cast<double>(n) * step;
      const double whole = std::floor(position);
      const auto phase = static_cast<Index>(std::rint((position - whole) * phases));
      const float* const filter = &table_[phase * taps_];
      const Index first = static_cast<Index>(whole) + 1 - taps_ / 2;
      Lanes sum = 0;
      if (first >= 0 && first + taps_ <= length) {
        for (Index i = 0; i < taps_; i += lane_count)
          sum += load(filter + i) * load(&in[first + i]);
      } else {
        for (Index i = std::max<Index>(-first, 0); i < std::min(taps_, length - first); ++i) {
          sum[0] += filter[i] * in[first + i];
        }
      }
      out[n] = sum.sum();
    }
  }

 private:
  static constexpr Index phases = 1024;

  /// By its power series: libc++ lacks std::cyl_bessel_i.
  static double bessel_i0(double x) {
    double sum = 1;
    double term = 1;
    for (double k = 1; term > 1e-12 * sum; ++k) {
      term *= x * x / (4 * k * k);
      sum += term;
    }
    return sum;
  }

  Index taps_;
  std::vector<float> table_;
};

/// A signal at another rate, with no delay.
inline std::vector<float> resample(std::span<const float> in, int from_rate, int to_rate,
                                   double zero_crossings = 10, double beta = 5.65) {
  if (from_rate == to_rate) return {in.begin(), in.end()};
  std::vector<float> out(divide_up(static_cast<Index>(in.size()) * to_rate, from_rate));
  const double step = static_cast<double>(from_rate) / to_rate;
  Resampler(std::min(1 / step, 1.0), zero_crossings, beta).read(in, 0, step, out);
  return out;
}

}  // namespace clarica::detail
