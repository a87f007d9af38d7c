#pragma once

#include <algorithm>
#include <vector>

#include "clarica/core/running_weight.hpp"
#include "clarica/noise/concept.hpp"
#include "clarica/noise/correlation.hpp"

namespace clarica {

/// Noise followed in each coefficient, during speech too: a running mean of the energy, weighted by
/// the probability that speech is absent (Gerkmann and Hendriks 2012).
class TrackedNoise {
 public:
  /// Makes the state.
  explicit TrackedNoise(const Setup& setup)
      : layout_(setup.layout),
        start_(1 / layout_.frames_in(0.06F)),
        noise_step_(layout_.smoothing(0.072F)),
        presence_step_(layout_.smoothing(0.152F)),
        noise_(layout_.lanes()),
        presence_(layout_.lanes()),
        correlation_(setup, 2) {
    reset();
  }

  /// See NoisePolicy.
  CLARICA_FLATTEN void update(const Frame& frame, Values variance) {
    const bool starting = !start_.settled();
    const float start_step = start_.next();
    for (Index i = 0; i < layout_.lanes(); ++i) {
      const Lanes energy = detail::lanes_at(frame.energy, i);
      if (starting) {
        noise_[i] += start_step * (energy - noise_[i]);
      } else {
        noise_[i] += noise_step_ * absence(i, energy) * (energy - noise_[i]);
      }
      detail::set_lanes(variance, i, noise_[i]);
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
    std::fill(noise_.begin(), noise_.end(), Lanes::Zero());
    std::fill(presence_.begin(), presence_.end(), Lanes::Constant(0.5F));
    correlation_.reset();
  }

 private:
  /// The probability that speech is absent, if speech would stand 15 dB over the noise. Where
  /// speech has seemed present for long it is held above zero, or a rise would never be followed.
  Lanes absence(Index i, const Lanes& energy) {
    constexpr float snr = 31.6F;
    const Lanes excess = (energy / noise_[i]).min(30.0F);
    const Lanes presence = 1.0F / (1.0F + (1 + snr) * detail::exp(-snr / (1 + snr) * excess));
    presence_[i] += presence_step_ * (presence - presence_[i]);
    return (1.0F - presence).max(0.01F * detail::is_positive(presence_[i] - 0.99F));
  }

  Layout layout_;
  detail::RunningWeight start_;
  float noise_step_;
  float presence_step_;
  std::vector<Lanes> noise_;
  std::vector<Lanes> presence_;
  detail::CorrelationTracker correlation_;
};

}  // namespace clarica
