#pragma once

#include <algorithm>
#include <vector>

#include "clarica/network/features.hpp"

namespace clarica::detail::net {

/// The range of log(sigma^2 / noise variance): wide enough for any gain, and safe to square.
inline constexpr float max_log_snr = 30;

/// The most that 1 - q / 2 can be.
inline constexpr float max_slope = 0.8F;

inline Lanes slope_of(const Lanes& output) { return max_slope / 2 * (1.0F + squash(output)); }
inline Lanes share_of(const Lanes& output) { return 1.0F + squash(output); }

/// The network's outputs, interpolated from its bands to the coefficients.
///
/// Under approximate MAP the log odds of a coefficient's gain are about (1 - a) r + a g, where
/// r = log(sigma^2 / noise), g = log(energy / noise) and a = 1 - q / 2. So the network gives a, and
/// the log odds at the band's own g; r follows. That spares it from undoing g when the tracked
/// noise is wrong, as it is for any noise that is not steady.
///
/// The prior's mean is each shifted signal, times that gain and a share from 0 to 2.
class Outputs {
 public:
  Outputs(const Plan& plan, Index bins, Index pitch_bins)
      : offset(bins),
        slope(bins),
        prediction(plan.shifts.empty() ? 0 : std::min(pitch_bins, bins)),
        bands_(plan.group) {}

  CLARICA_KERNEL void interpolate(const Plan& plan, const Lanes* output,
                                  const PendingFrame& frame) {
    const auto spread = [&](std::vector<float>& to) {
      plan.bands.spread(bands_[0].data(), std::ssize(to),
                        [&](Index i, const Lanes& value) { store(&to[i], value); });
    };
    const Index group = plan.group;
    for (Index k = 0; k < group; ++k) bands_[k] = slope_of(output[group + k]);
    spread(slope);
    for (Index k = 0; k < group; ++k) bands_[k] = output[k] - bands_[k] * frame.excess[k];
    spread(offset);

    std::fill(prediction.begin(), prediction.end(), 0.0F);
    for (Index shift = 0; shift < std::ssize(plan.shifts); ++shift) {
      const float* const shifted =
          &frame.shifted[shift * frame.shifted.size() / plan.shifts.size()];
      for (Index k = 0; k < group; ++k) bands_[k] = share_of(output[plan.share_output(shift) + k]);
      plan.bands.spread(bands_[0].data(), std::ssize(prediction), [&](Index i, const Lanes& share) {
        add_to(&prediction[i], share * load(shifted + i));
      });
    }
  }

  /// Writes as many deviations and exponents as there are offsets, and means as predictions.
  CLARICA_KERNEL void to_prior(const PendingFrame& frame, float* deviation, float* exponent,
                               float* mean) const {
    for (Index i = 0; i < std::ssize(offset); i += lane_count) {
      const Lanes q = 2.0F - 2.0F * load(&slope[i]);
      const Lanes half_r = (load(&offset[i]) / q).max(-max_log_snr / 2).min(max_log_snr / 2);
      store(exponent + i, q);
      store(deviation + i, load(&frame.noise[i]).sqrt() * half_r.exp());
    }
    for (Index i = 0; i < std::ssize(prediction); i += lane_count) {
      const Lanes g = (load(&frame.energy[i]) / load(&frame.noise[i])).max(1e-20F).min(1e20F).log();
      const Lanes log_odds = load(&offset[i]) + load(&slope[i]) * g;
      store(mean + i, load(&prediction[i]) / (1.0F + clamped_exp(-log_odds)));
    }
  }

  std::vector<float> offset;      // (1 - a) r
  std::vector<float> slope;       // a
  std::vector<float> prediction;  // The sum of the shifted signals' shares.

 private:
  std::vector<Lanes> bands_;
};

}  // namespace clarica::detail::net
