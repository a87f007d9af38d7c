#pragma once

#include <algorithm>

namespace clarica::kit {

/// The weights 1, 1/2, 1/3 ... down to a floor: a plain mean at first and a running mean later,
/// so that no estimate starts from a guess about the signal's level.
class RunningWeight {
 public:
  /// `floor` is the weight of the running mean, as from `Layout::smoothing`.
  explicit RunningWeight(float floor) : floor_(floor) {}

  /// The weight of the next value.
  float next() {
    const float weight = next_;
    next_ = std::max(weight / (1 + weight), floor_);
    return weight;
  }

  /// Whether the plain mean has given way to the running one.
  [[nodiscard]] bool settled() const { return next_ <= floor_; }

  /// Starts again from 1.
  void reset() { next_ = 1; }

 private:
  float floor_;
  float next_ = 1;
};

}  // namespace clarica::kit
