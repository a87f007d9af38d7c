#pragma once

#include "clarica/core/layout.hpp"
#include "clarica/core/running_weight.hpp"
#include "clarica/core/sample.hpp"

namespace clarica::detail {

/// Follows the DC offset and takes it off a frame. Left in, the window would spread it over the low
/// coefficients, and their changing gains would turn it into a buzz at the frame rate.
class OffsetRemover {
 public:
  explicit OffsetRemover(const Layout& layout)
      : hop_(layout.hop), step_(layout.smoothing(0.5F)), settling_(1 / layout.frames_in(0.3F)) {}

  /// `trust` is from 0 to 1.
  void update(ConstValues frame, float trust) {
    const float sum =
        sum_of(frame.data() + frame.size() - hop_, hop_, [](const auto& x) { return x; });
    offset_ =
        from_sample(offset_ + trust * step_.next() * (sum / static_cast<float>(hop_) - offset_));
    hides_infrasound_ = !settling_.settled();
    settling_.next();
  }

  /// A young estimate follows infrasound too, which then seems to rise as it comes into view.
  [[nodiscard]] bool hides_infrasound() const { return hides_infrasound_; }

  /// Digital silence at either end, as where a stream starts, has no offset to take off.
  void remove(ConstValues samples, Values centred) const {
    centred = samples - offset_;
    for (Index n = 0; n < samples.size() && samples[n] == 0; ++n) centred[n] = 0;
    for (Index n = samples.size() - 1; n >= 0 && samples[n] == 0; --n) centred[n] = 0;
  }

  void reset() {
    step_.reset();
    settling_.reset();
    offset_ = 0;
  }

 private:
  Index hop_;
  RunningWeight step_;
  RunningWeight settling_;
  float offset_ = 0;
  bool hides_infrasound_ = true;
};

}  // namespace clarica::detail
