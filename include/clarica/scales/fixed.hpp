#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "clarica/core/running_weight.hpp"
#include "clarica/scales/concept.hpp"

namespace clarica {

/// The papers' scales: each coefficient's deviation as fitted in training.
///
/// Those hold at one speech level only, and would erase quieter speech. So all are multiplied by
/// one level, that of the last few seconds' energy over the noise.
class FixedScales {
 public:
  /// Makes the state.
  explicit FixedScales(const Setup& setup)
      : noise_share_(setup.model.basis().includes_noise ? 0 : 1),
        step_(setup.layout.smoothing(3)),
        deviation_(kit::to_lanes(setup.deviation, 1)),
        counted_(kit::to_lanes(std::vector<float>(setup.layout.size, 1), 0)),
        energy_(setup.layout.lanes(), Lanes(0)),
        noise_(energy_) {
    for (const ComponentStatistics& component : setup.statistics) {
      trained_energy_ += component.rms * component.rms;
    }
  }

  /// See ScalesPolicy.
  CLARICA_FLATTEN void update(const Frame& frame, ConstValues noise_variance, Values deviation,
                              Values /*exponent*/) {
    const auto lanes = static_cast<Index>(deviation_.size());
    const float step = step_.next();
    Lanes speech = 0;
    for (Index i = 0; i < lanes; ++i) {
      energy_[i] += step * (frame.weight * kit::lanes_at(frame.energy, i) - energy_[i]);
      noise_[i] += step * (noise_share_ * kit::lanes_at(noise_variance, i) - noise_[i]);
      // Where noise dominates, the excess is mostly error, so it counts by its share of the energy.
      const Lanes share = (1.0F - noise_[i] / energy_[i]).max(0.1F);
      speech += counted_[i] * share * share * energy_[i];
    }
    const float level = std::sqrt(speech.sum() / trained_energy_);
    for (Index i = 0; i < lanes; ++i) kit::set_lanes(deviation, i, level * deviation_[i]);
  }

  /// See ScalesPolicy.
  void reset() {
    step_.reset();
    std::fill(energy_.begin(), energy_.end(), Lanes(0));
    std::fill(noise_.begin(), noise_.end(), Lanes(0));
  }

 private:
  float noise_share_;
  float trained_energy_ = 0;
  kit::RunningWeight step_;
  std::vector<Lanes> deviation_;
  std::vector<Lanes> counted_;
  std::vector<Lanes> energy_;
  std::vector<Lanes> noise_;
};

}  // namespace clarica
