#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "clarica/core/layout.hpp"
#include "clarica/core/running_weight.hpp"
#include "clarica/model/model.hpp"
#include "clarica/network/bands.hpp"
#include "clarica/network/network.hpp"

namespace clarica::detail::net {

/// The network covers this many coefficients: 8 kHz.
inline constexpr Index bins = 320;

/// A value for each band. Band b is in lane b / 4 of entry b % 4.
using BandValues = Activations<bands_per_group>;

/// 50 Hz apart up to about 1 kHz, where pitch harmonics can be told apart, then in equal ratios.
inline const Bands& network_bands() {
  static const Bands shared = [] {
    std::vector<float> centres{0};
    while (centres.size() < bands)
      centres.push_back(centres.back() + std::max(2.0F, 0.0495F * centres.back()));
    centres.back() = bins - 1;
    return Bands(centres, bins, [](Index band) {
      return band % bands_per_group * lane_count + band / bands_per_group;
    });
  }();
  return shared;
}

inline void require_network(const Model& model) {
  require_basis(model, LearnedBasis::Kind::subband, lane_count);
  if (std::ssize(model.network()) != weight_count) {
    reject_model(ModelError::Cause::mismatched,
                 "mismatched model: predicted scales need a network of " +
                     std::to_string(weight_count) + " weights, and it has " +
                     std::to_string(model.network().size()));
  }
}

/// The range of log(sigma^2 / noise variance): wide enough for any gain, and safe to square.
inline constexpr float max_log_snr = 30;

/// The most that 1 - q / 2 can be.
inline constexpr float max_slope = 0.8F;

/// The way from one frame's energy and noise to its scales, for inference and training alike.
///
/// Under approximate MAP the log odds of a coefficient's gain are about (1 - a) r + a g, where
/// r = log(sigma^2 / noise), g = log(energy / noise) and a = 1 - q / 2. So the network gives a, and
/// the log odds o at the band's own g; r follows. That spares it from undoing g when the tracked
/// noise is wrong, as it is for any noise that is not steady.
class Predictor {
 public:
  explicit Predictor(const Layout& layout)
      : bands_(&network_bands()), bins_(std::min(layout.size, bins)), step_(layout.smoothing(1)) {
    bands_->inverse_areas(inverse_area_[0].data());
    reset();
  }

  /// Writes the first 320 deviations and exponents, or as many as there are.
  template <Index Kept>
  void predict(const float* weights, const float* energy, const float* noise, Trace<Kept>& trace,
               float* deviation, float* exponent) {
    extract_features(energy, noise, trace.input);
    forward(weights, state_, trace);
    to_scales(trace.output, noise, deviation, exponent);
  }

  /// Each band's g in the last frame.
  [[nodiscard]] const BandValues& excess() const { return excess_; }

  void reset() {
    step_.reset();
    mean_.fill(Lanes(0));
    for (Activations<width>& block : state_) block.fill(Lanes(0));
  }

 private:
  /// Three logs of ratios for each band, so that no feature has a level: its energy over its own
  /// running mean, over the mean of those means, and over its noise.
  CLARICA_FLATTEN void extract_features(const float* energy, const float* noise,
                                        Activations<inputs>& input) {
    BandValues level;
    BandValues noise_level;
    bands_->sum(energy, bins_, level[0].data());
    bands_->sum(noise, bins_, noise_level[0].data());
    // Bands that a low sample rate lacks look like those of a band-limited signal.
    const float floor = 1e-8F / bins * (level[0] + level[1] + level[2] + level[3]).sum();
    const float step = step_.next();
    Lanes overall = 0;
    for (Index k = 0; k < bands_per_group; ++k) {
      level[k] = log(level[k] * inverse_area_[k] + floor);
      excess_[k] = level[k] - log(noise_level[k] * inverse_area_[k] + floor);
      mean_[k] += step * (level[k] - mean_[k]);
      overall += mean_[k];
    }
    const float overall_mean = overall.sum() / bands;

    constexpr Index margin = divide_up(reach, bands_per_group);
    std::array<std::array<std::array<float, lane_count + 2 * margin>, bands_per_group>,
               features_per_band>
        rows{};
    for (Index k = 0; k < bands_per_group; ++k) {
      const auto put = [&](Index feature, const Lanes& value) {
        store(&rows[feature][k][margin], value.max(-5.0F).min(5.0F));
      };
      put(0, 0.4F * (level[k] - mean_[k]));
      put(1, 0.3F * (level[k] - overall_mean));
      put(2, 0.4F * excess_[k]);
    }
    Index channel = 0;
    for (const auto& row : rows) {
      for (Index j = -reach; j < bands_per_group + reach; ++j) {
        const Index band = margin * bands_per_group + j;
        input[channel++] = load(&row[band % bands_per_group][band / bands_per_group]);
      }
    }
  }

  CLARICA_FLATTEN void to_scales(const Activations<outputs>& output, const float* noise,
                                 float* deviation, float* exponent) const {
    BandValues offset;  // (1 - a) r
    BandValues slope;   // a
    for (Index k = 0; k < bands_per_group; ++k) {
      slope[k] = max_slope / 2 * (1.0F + squash(output[bands_per_group + k]));
      offset[k] = output[k] - slope[k] * excess_[k];
    }
    bands_->spread(slope[0].data(), bins_,
                   [=](Index i, const Lanes& a) { store(exponent + i, 2.0F - 2.0F * a); });
    bands_->spread(offset[0].data(), bins_,
                   [=](Index i, const Lanes& value) { store(deviation + i, value); });
    for (Index i = 0; i < bins_; i += lane_count) {
      const Lanes half_r =
          (load(deviation + i) / load(exponent + i)).max(-max_log_snr / 2).min(max_log_snr / 2);
      store(deviation + i, load(noise + i).sqrt() * exp(half_r));
    }
  }

  const Bands* bands_;
  Index bins_;
  RunningWeight step_;
  BandValues inverse_area_;
  BandValues mean_;
  BandValues excess_;
  State state_;
};

}  // namespace clarica::detail::net
