#pragma once

#include <algorithm>
#include <vector>

#include "clarica/core/running_weight.hpp"
#include "clarica/policy.hpp"

namespace clarica::detail {

/// A likelihood-ratio voice detector with hangover, after Sohn, Kim and Sung (1999).
///
/// With g a coefficient's recent energy over its noise variance, the log likelihood ratio of
/// "Gaussian speech and noise" to "noise alone" is largest at g - 1 - log g, for g > 1. Voice is
/// declared when the mean of that passes a threshold, and for a while afterwards. The first 0.1 s
/// is taken to be noise.
class VoiceDetector {
 public:
  explicit VoiceDetector(const Layout& layout)
      : layout_(layout),
        step_(std::min(layout.smoothing(0.02F), 0.15F)),
        share_(to_lanes(std::vector<float>(layout.size, 1 / static_cast<float>(layout.size)), 0)),
        recent_(layout.lanes(), Lanes(0)),
        quietest_(recent_) {}

  /// Whether the frame holds voice. The test is only as good as `noise`, so that is corrected here
  /// when the noise has plainly risen or fallen.
  CLARICA_FLATTEN bool detect(ConstValues energy, std::vector<Lanes>& noise) {
    const float step = step_.next();
    for (Index i = 0; i < layout_.lanes(); ++i) {
      recent_[i] += step * (lanes_at(energy, i) - recent_[i]);
    }
    if (starting()) {
      ++age_;
      return false;
    }
    Lanes ratio = 0;
    Lanes likelihood = 0;
    for (Index i = 0; i < layout_.lanes(); ++i) {
      const Lanes g = (recent_[i] / noise[i]).min(1e12F).max(1e-12F);
      ratio += share_[i] * g;
      likelihood += share_[i] * (g.max(1.0F) - 1.0F - g.max(1.0F).log());
    }
    if (ratio.sum() < fallen_ratio) {
      for (Index i = 0; i < layout_.lanes(); ++i) noise[i] += step / 2 * (recent_[i] - noise[i]);
    }
    const float evidence = likelihood.sum();
    hangover_ = evidence > threshold ? layout_.frames_in(0.08F) : std::max(hangover_ - 1, 0.0F);
    if (hangover_ > 0) {
      follow_rise(evidence, noise);
    } else {
      run_ = 0;
    }
    return hangover_ > 0;
  }

  /// The energy to learn the noise from. It lags the frame's own, or a slow onset would raise the
  /// noise as fast as the evidence, and never be detected.
  [[nodiscard]] Lanes lagging(ConstValues energy, Index i) const {
    return starting() ? lanes_at(energy, i) : recent_[i];
  }

  void reset() {
    step_.reset();
    std::fill(recent_.begin(), recent_.end(), Lanes(0));
    age_ = hangover_ = run_ = 0;
  }

 private:
  static constexpr float threshold = 0.15F;
  static constexpr float fallen_ratio = 0.15F;

  [[nodiscard]] bool starting() const { return age_ < layout_.frames_in(0.1F); }

  /// Speech pauses for breath, so a long unbroken detection means that the noise has risen, at
  /// least to the quietest moment of that run.
  void follow_rise(float evidence, std::vector<Lanes>& noise) {
    if (run_ == 0 || evidence < least_evidence_) {
      least_evidence_ = evidence;
      std::copy(recent_.begin(), recent_.end(), quietest_.begin());
    }
    if (++run_ < layout_.frames_in(1.5F)) return;
    run_ = 0;
    for (Index i = 0; i < layout_.lanes(); ++i) noise[i] = noise[i].max(quietest_[i]);
  }

  Layout layout_;
  RunningWeight step_;
  std::vector<Lanes> share_;  // Of each coefficient in a mean; the padding has none.
  std::vector<Lanes> recent_;
  std::vector<Lanes> quietest_;
  float age_ = 0;
  float hangover_ = 0;
  float run_ = 0;
  float least_evidence_ = 0;
};

}  // namespace clarica::detail
