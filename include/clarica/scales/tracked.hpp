#pragma once

#include <algorithm>
#include <vector>

#include "clarica/core/error.hpp"
#include "clarica/scales/concept.hpp"

namespace clarica {

/// Decision-directed scales (Ephraim and Malah 1984): a coefficient's variance is mostly the energy
/// of its last Wiener estimate, and partly its present excess over the noise.
class TrackedScales {
 public:
  /// What is left of the noise masks the flicker of single coefficients.
  static constexpr float default_attenuation_db = 18;

  /// Settings of TrackedScales.
  struct Settings {
    /// The estimate assumes this much more noise than there is, so that the noise's peaks do not
    /// pass as speech. From 0.5 to 8: 2 sounds best, and 1 gives the best SNR in white noise.
    float overestimate = 2;
  };

  /// With no margin, and so tuned for no prior and no estimator.
  static constexpr Settings neutral{.overestimate = 1};

  /// Makes the state.
  /// \throws std::invalid_argument if a setting is out of range.
  TrackedScales(const Setup& setup, const Settings& settings)
      : overestimate_(settings.overestimate),
        step_(setup.layout.smoothing(0.2F)),
        previous_(setup.layout.lanes(), Lanes(0)) {
    kit::require_range("overestimate", overestimate_, 0.5, 8);
  }

  /// See ScalesPolicy.
  CLARICA_FLATTEN void update(const Frame& frame, ConstValues noise_variance, Values deviation,
                              Values exponent) {
    for (Index i = 0; i < kit::divide_up(deviation.size(), lane_count); ++i) {
      const Lanes energy = kit::lanes_at(frame.energy, i);
      const Lanes noise = overestimate_ * kit::lanes_at(noise_variance, i);
      const Lanes excess = (energy - noise).max(0.0F);
      const Lanes variance = (previous_[i] + step_ * (excess - previous_[i])).max(0.01F * noise);
      const Lanes gain = variance / (variance + noise);
      previous_[i] = gain * gain * energy;
      kit::set_lanes(deviation, i, (variance * (1 / overestimate_)).sqrt());
      kit::set_lanes(exponent, i, Lanes(suggested_exponent));
    }
  }

  /// See ScalesPolicy.
  void reset() { std::fill(previous_.begin(), previous_.end(), Lanes(0)); }

 private:
  /// Near Gaussian, since the scale already holds most of what is known.
  static constexpr float suggested_exponent = 1.7F;

  float overestimate_;
  float step_;
  std::vector<Lanes> previous_;
};

}  // namespace clarica
