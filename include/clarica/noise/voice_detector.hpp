#pragma once

#include <algorithm>
#include <vector>

#include "clarica/core/policy.hpp"
#include "clarica/core/running_weight.hpp"

namespace clarica::detail {

/// A likelihood-ratio voice detector with hangover, after Sohn, Kim and Sung (1999).
///
/// With g a coefficient's recent energy over its noise variance, the log likelihood ratio of
/// "Gaussian speech and noise" to "noise alone" is largest at g - 1 - log g, for g > 1. Voice is
/// declared when the mean of that passes a threshold, and for a while afterwards.
class VoiceDetector {
 public:
  explicit VoiceDetector(const Layout& layout)
      : layout_(layout),
        step_(std::min(layout.smoothing(0.03F), 0.15F)),
        recent_(layout.lanes()),
        quietest_(layout.lanes()) {
    reset();
  }

  /// Whether the frame holds voice. Speech pauses for breath, so a long unbroken detection means
  /// that the noise has risen: `noise` is then replaced by the quietest moment of that run.
  CLARICA_FLATTEN bool detect(ConstValues energy, std::vector<Lanes>& noise) {
    const bool starting = age_ < layout_.frames_in(0.1F);
    const float step = step_.next();
    Lanes ratio = Lanes::Zero();
    for (Index i = 0; i < layout_.lanes(); ++i) {
      recent_[i] += step * (lanes_at(energy, i) - recent_[i]);
      if (starting) continue;
      const Lanes g = (recent_[i] / noise[i]).max(1.0F).min(1e12F);
      ratio += g - 1.0F - log(g);
    }
    if (starting) {
      ++age_;
      return false;
    }

    const float evidence = ratio.sum() / static_cast<float>(layout_.size);
    hangover_ = evidence > threshold ? layout_.frames_in(0.08F) : std::max(hangover_ - 1, 0.0F);
    if (hangover_ <= 0) {
      run_ = 0;
      return false;
    }
    if (run_ == 0 || evidence < least_evidence_) {
      least_evidence_ = evidence;
      std::copy(recent_.begin(), recent_.end(), quietest_.begin());
    }
    if (++run_ > layout_.frames_in(1.2F)) {
      run_ = 0;
      if (least_evidence_ > threshold) std::copy(quietest_.begin(), quietest_.end(), noise.begin());
    }
    return true;
  }

  void reset() {
    step_.reset();
    std::fill(recent_.begin(), recent_.end(), Lanes::Zero());
    age_ = hangover_ = run_ = 0;
  }

 private:
  static constexpr float threshold = 0.3F;

  Layout layout_;
  RunningWeight step_;
  std::vector<Lanes> recent_;
  std::vector<Lanes> quietest_;
  float age_ = 0;
  float hangover_ = 0;
  float run_ = 0;
  float least_evidence_ = 0;
};

}  // namespace clarica::detail
