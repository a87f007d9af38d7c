#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "clarica/core/layout.hpp"
#include "clarica/core/running_weight.hpp"

namespace clarica::detail {

/// Decides how far each frame may be learned from. All that deals with mutes and spikes is here.
///
/// A mute would drag every estimate to zero, and noise would return after it. A spike far above all
/// that came before would linger in the running means for seconds.
class FrameGuard {
 public:
  enum class Verdict : std::uint8_t {
    silent,  // Constant, at zero or at any other value.
    spike,   // 50 dB over the recent peak, and not yet for 40 ms.
    normal,
    restart,  // Normal, and it shows that what was learned from lately was a spike after all.
  };

  explicit FrameGuard(const Layout& layout)
      : decay_(1 - layout.smoothing(10)),
        spike_length_(layout.frames_in(0.04F) +
                      static_cast<float>(layout.size) / static_cast<float>(layout.hop)),
        probation_length_(layout.frames_in(1)),
        rise_(std::pow(20.0F, static_cast<float>(layout.hop) / static_cast<float>(layout.size))),
        mean_step_(layout.smoothing(3)) {}

  Verdict judge(ConstValues frame) {
    const float power = variance(frame);
    if (power < silence) return Verdict::silent;
    // With no peak yet, as in a stream's first frame, a spike can only be told afterwards.
    const bool jump = power > spike_ratio * peak_;
    if (jump && peak_ > 0 && ++refused_ <= spike_length_) return Verdict::spike;
    refused_ = 0;
    const bool fall = probation_ > 0 && spike_ratio * power < peak_;
    probation_ = jump || fall ? probation_length_ : std::max(probation_ - 1, 0.0F);
    typicality_ = jump ? 1 : std::min(4 * peak_ / power, 1.0F);
    peak_ = fall ? power : std::max(power, decay_ * peak_);
    if (fall) forget_energy();
    return fall ? Verdict::restart : Verdict::normal;
  }

  /// 1, or less if the last normal frame stood well over the peak before it.
  [[nodiscard]] float typicality() const { return typicality_; }

  /// `Frame::weight` of the last normal frame, from its energy. It holds a rise over the mean to
  /// 13 dB in a frame's length. Speech soon counts in full, while a click is over first.
  float weigh(float energy) {
    const float most = rise_ * std::max(mean_energy_, last_energy_);
    last_energy_ = most > 0 ? std::min(energy, most) : energy;
    mean_energy_ += mean_step_.next() * (last_energy_ - mean_energy_);
    return last_energy_ / energy;
  }

  void reset() {
    peak_ = refused_ = probation_ = 0;
    forget_energy();
  }

 private:
  static constexpr float silence = 1e-24F;
  static constexpr float spike_ratio = 1e5F;

  /// Taken about the first sample, so that a constant gives exactly zero.
  static float variance(ConstValues frame) {
    const auto size = static_cast<float>(frame.size());
    const float* const x = frame.data();
    const float mean =
        sum_of(x, frame.size(), [=](const auto& v) { return v - x[0]; }) / size + x[0];
    return sum_of(x, frame.size(), [=](const auto& v) { return (v - mean) * (v - mean); }) / size;
  }

  void forget_energy() {
    mean_step_.reset();
    mean_energy_ = last_energy_ = 0;
  }

  float decay_;
  float spike_length_;      // In frames,
  float probation_length_;  // as are the counters below.
  float refused_ = 0;
  float probation_ = 0;
  float peak_ = 0;
  float typicality_ = 1;
  float rise_;
  RunningWeight mean_step_;
  float mean_energy_ = 0;
  float last_energy_ = 0;
};

}  // namespace clarica::detail
