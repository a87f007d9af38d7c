#pragma once

#include <algorithm>

#include "clarica/core/lane_tools.hpp"

namespace clarica::detail {

/// The share of the input that is mixed into the estimate. It glides, so that a change is no click.
class DryMix {
 public:
  DryMix(float share, Index glide_length) : from_(share), to_(share), length_(glide_length) {}

  void glide_to(float share) {
    if (share == to_) return;
    from_ = at(0);
    to_ = share;
    remaining_ = length_;
  }

  /// The share, `ahead` samples from now.
  [[nodiscard]] float at(Index ahead) const {
    const auto left = static_cast<float>(std::max<Index>(remaining_ - ahead, 0));
    return to_ + (from_ - to_) * left / static_cast<float>(length_);
  }

  /// Samples until the share is steady.
  [[nodiscard]] Index remaining() const { return remaining_; }

  void advance(Index samples) { remaining_ = std::max<Index>(remaining_ - samples, 0); }

 private:
  float from_;
  float to_;
  Index length_;
  Index remaining_ = 0;
};

}  // namespace clarica::detail
