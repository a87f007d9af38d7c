#pragma once

#include <algorithm>
#include <vector>

#include "clarica/core/layout.hpp"
#include "clarica/core/running_weight.hpp"
#include "clarica/core/sample.hpp"

namespace clarica::detail {

/// Follows each channel's DC offset and takes it off a frame. Left in, the window would spread it
/// over the low coefficients, and their changing gains would turn it into a buzz at the frame rate.
class OffsetRemover {
 public:
  OffsetRemover(const Layout& layout, Index channels)
      : hop_(layout.hop), step_(layout.smoothing(0.5F)), offsets_(channels) {}

  /// `trust` is from 0 to 1.
  void update(const Channels& frame, float trust) {
    const float step = trust * step_.next();
    for (Index c = 0; c < frame.cols(); ++c) {
      const float* const end = frame.data() + c * frame.outerStride() + frame.rows();
      const float sum = sum_of(end - hop_, hop_, [](const auto& x) { return x; });
      offsets_[c] =
          from_sample(offsets_[c] + step * (sum / static_cast<float>(hop_) - offsets_[c]));
    }
  }

  /// Digital silence at either end, as where a stream starts, has no offset to take off.
  void remove(Index channel, ConstValues samples, Values centred) const {
    centred = samples - offsets_[channel];
    for (Index n = 0; n < samples.size() && samples[n] == 0; ++n) centred[n] = 0;
    for (Index n = samples.size() - 1; n >= 0 && samples[n] == 0; --n) centred[n] = 0;
  }

  void reset() {
    step_.reset();
    std::fill(offsets_.begin(), offsets_.end(), 0.0F);
  }

 private:
  Index hop_;
  RunningWeight step_;
  std::vector<float> offsets_;
};

}  // namespace clarica::detail
