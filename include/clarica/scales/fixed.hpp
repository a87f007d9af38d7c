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
        rise_(std::pow(
            20.0F, static_cast<float>(setup.layout.hop) / static_cast<float>(setup.layout.size))),
        step_(setup.layout.smoothing(3)),
        deviation_(detail::to_lanes(setup.deviation, 1)),
        counted_(detail::to_lanes(std::vector<float>(setup.layout.size, 1), 0)),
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
    const float weight = frame_weight(frame.energy);
    Lanes speech = 0;
    for (Index i = 0; i < lanes; ++i) {
      energy_[i] += step * (weight * detail::lanes_at(frame.energy, i) - energy_[i]);
      noise_[i] += step * (noise_share_ * detail::lanes_at(noise_variance, i) - noise_[i]);
      // Where noise dominates, the excess is mostly error, so it counts by its share of the energy.
      const Lanes share = (1.0F - noise_[i] / energy_[i]).max(0.1F);
      speech += counted_[i] * share * share * energy_[i];
    }
    const float level = std::sqrt(speech.sum() / trained_energy_);
    for (Index i = 0; i < lanes; ++i) detail::set_lanes(deviation, i, level * deviation_[i]);
  }

  /// See ScalesPolicy.
  void reset() {
    step_.reset();
    last_energy_ = 0;
    std::fill(energy_.begin(), energy_.end(), Lanes(0));
    std::fill(noise_.begin(), noise_.end(), Lanes(0));
  }

 private:
  /// Holds a rise over the mean to 13 dB in a frame's length. Speech soon counts in full, while a
  /// click, which would set the level for seconds, is over first.
  float frame_weight(ConstValues energy) {
    Lanes now = 0;
    Lanes mean = 0;
    for (Index i = 0; i < static_cast<Index>(energy_.size()); ++i) {
      now += counted_[i] * detail::lanes_at(energy, i);
      mean += counted_[i] * energy_[i];
    }
    const float most = rise_ * std::max(mean.sum(), last_energy_);
    last_energy_ = most > 0 ? std::min(now.sum(), most) : now.sum();
    return last_energy_ / now.sum();
  }

  float noise_share_;
  float rise_;
  float trained_energy_ = 0;
  float last_energy_ = 0;
  detail::RunningWeight step_;
  std::vector<Lanes> deviation_;
  std::vector<Lanes> counted_;
  std::vector<Lanes> energy_;
  std::vector<Lanes> noise_;
};

}  // namespace clarica
