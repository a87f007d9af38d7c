#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "clarica/core/running_weight.hpp"
#include "clarica/noise/concept.hpp"
#include "clarica/noise/correlation.hpp"
#include "clarica/noise/voice_detector.hpp"

namespace clarica {

/// The noise covariance of Hong et al. (2004, eq. 8), updated online wherever a voice detector
/// finds no speech. Before any noise has been heard, nothing is removed.
class GatedNoise {
 public:
  /// Settings of GatedNoise.
  struct Settings {
    /// Your own detector: whether there is voice at this sample, counted from the last reset.
    /// It is called from `process`, so it must not block or throw.
    std::function<bool(std::int64_t position)> is_voice{};
  };

  /// Makes the state.
  GatedNoise(const Setup& setup, Settings settings)
      : is_voice_(std::move(settings.is_voice)),
        detector_(setup.layout),
        step_(setup.layout.smoothing(1.5F)),
        noise_(setup.layout.lanes(), Lanes(0)),
        correlation_(setup, 2) {}

  /// See NoisePolicy.
  CLARICA_FLATTEN void update(const Frame& frame, Values variance) {
    const bool voice =
        is_voice_ ? is_voice_(frame.position) : detector_.detect(frame.energy, noise_);
    const float step = voice ? 0 : step_.next();
    for (Index i = 0; i < std::ssize(noise_); ++i) {
      const Lanes energy = kit::lanes_at(frame.energy, i);
      noise_[i] += step * ((is_voice_ ? energy : detector_.lagging(frame.energy, i)) - noise_[i]);
      kit::set_lanes(variance, i, noise_[i].max(1e-9F * energy.max(1e-25F)));
    }
    if (!voice) correlation_.update(frame, variance.data(), [](Index) { return 1.0F; });
  }

  /// See CorrelatedNoisePolicy.
  void correlation(Eigen::MatrixXf& blocks) const { correlation_.read(blocks); }

  /// See NoisePolicy.
  void reset() {
    detector_.reset();
    step_.reset();
    std::fill(noise_.begin(), noise_.end(), Lanes(0));
    correlation_.reset();
  }

 private:
  std::function<bool(std::int64_t)> is_voice_;
  detail::VoiceDetector detector_;
  kit::RunningWeight step_;
  std::vector<Lanes> noise_;
  kit::CorrelationTracker correlation_;
};

}  // namespace clarica
