#pragma once

#include <algorithm>

#include "clarica/core/layout.hpp"

namespace clarica::detail {

/// Picks out the frames that policies must not learn from, which then pass unchanged.
///
/// Digital silence would drag every estimate to zero, and noise would return after a mute. A lone
/// spike far above all that came before would linger in the running means for seconds.
class FrameGuard {
 public:
  explicit FrameGuard(const Layout& layout)
      : decay_(1 - layout.smoothing(10)), spike_length_(layout.size / layout.hop) {}

  bool admits(const Channels& frame) {
    float power = 0;
    for (Index c = 0; c < frame.cols(); ++c) {
      power += sum_of(frame.data() + c * frame.outerStride(), frame.rows(),
                      [](const auto& x) { return x * x; });
    }
    power /= static_cast<float>(frame.size());
    if (power < silence) return false;
    if (peak_ > 0 && power > spike_ratio * peak_ && refused_ < spike_length_) {
      ++refused_;
      return false;
    }
    refused_ = 0;
    peak_ = std::max(power, decay_ * peak_);
    return true;
  }

  void reset() {
    peak_ = 0;
    refused_ = 0;
  }

 private:
  static constexpr float silence = 1e-24F;
  static constexpr float spike_ratio = 1e5F;

  float decay_;
  Index spike_length_;
  float peak_ = 0;
  Index refused_ = 0;
};

}  // namespace clarica::detail
