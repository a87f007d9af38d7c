#pragma once

#include <algorithm>
#include <vector>

#include "clarica/core/running_weight.hpp"
#include "clarica/noise/concept.hpp"
#include "clarica/noise/correlation.hpp"

namespace clarica {

/// Noise followed in each coefficient, during speech too: a running mean of the energy, weighted by
/// the probability that speech is absent (Gerkmann and Hendriks 2012).
///
/// That mean takes a large rise in the noise for speech. So about once a second it is raised to the
/// least energy seen in that time, which speech, with its gaps, leaves low. And it is never left 15
/// dB over the present energy, as it would be in a stream that starts with speech.
class TrackedNoise {
 public:
  /// Makes the state.
  explicit TrackedNoise(const Setup& setup)
      : layout_(setup.layout),
        start_(1 / layout_.frames_in(0.06F)),
        noise_step_(layout_.smoothing(0.25F)),
        recent_step_(layout_.smoothing(0.015F)),
        coefficients_(layout_.lanes()),
        correlation_(setup, 2) {}

  /// See NoisePolicy.
  CLARICA_FLATTEN void update(const Frame& frame, Values variance) {
    const bool starting = !start_.settled();
    const float start_step = start_.next();
    const bool review = ++age_ > layout_.frames_in(1.1F);
    if (review) age_ = 0;
    for (Index i = 0; i < layout_.lanes(); ++i) {
      auto& [noise, recent, least] = coefficients_[i];
      const Lanes energy = kit::lanes_at(frame.energy, i);
      if (starting) {
        least = recent = noise += start_step * (energy - noise);
      } else {
        Lanes weight = absence(energy / noise);
        if (i == 0) std::fill_n(weight.data(), frame.speechless, 1.0F);
        noise += noise_step_ * weight * (energy - noise);
        recent += recent_step_ * (energy - recent);
        least = least.min(recent);
        noise = noise.min(30.0F * recent);
      }
      if (review) {
        noise = noise.max(2.0F * least);
        least = recent;
      }
      kit::set_lanes(variance, i, noise);
    }
    correlation_.update(frame, variance.data(), [&](Index block) {
      const Index first = block * layout_.block_size;
      float excess = 0;
      for (Index i = first; i < first + layout_.block_size; ++i) {
        excess += frame.energy[i] / variance[i];
      }
      return std::clamp(3 - excess / static_cast<float>(layout_.block_size), 0.0F, 1.0F);
    });
  }

  /// See CorrelatedNoisePolicy.
  void correlation(Eigen::MatrixXf& blocks) const { correlation_.read(blocks); }

  /// See NoisePolicy.
  void reset() {
    start_.reset();
    age_ = 0;
    std::fill(coefficients_.begin(), coefficients_.end(), State{});
    correlation_.reset();
  }

 private:
  struct State {
    Lanes noise = 0;
    Lanes recent = 0;  // The energy, lightly smoothed.
    Lanes least = 0;   // Of that, since the last review.
  };

  /// The probability that speech is absent, at this ratio of energy to noise.
  static Lanes absence(const Lanes& ratio) {
    constexpr float snr = 25;  // What speech is expected to have: 14 dB.
    const Lanes odds = (1 + snr) * kit::clamped_exp(-snr / (1 + snr) * ratio);
    return odds / (1.0F + odds);
  }

  Layout layout_;
  kit::RunningWeight start_;
  float noise_step_;
  float recent_step_;
  float age_ = 0;
  std::vector<State> coefficients_;
  kit::CorrelationTracker correlation_;
};

}  // namespace clarica
