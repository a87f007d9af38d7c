#pragma once

#include <algorithm>

#include "clarica/core/lane_tools.hpp"

// Both functions take views whose memory is padded to whole Lanes.

namespace clarica::detail {

/// Takes one more channel into the mean energy of `count` others.
CLARICA_FLATTEN inline void pool_energy(Values mean, Values more, Index count) {
  const float share = 1 / static_cast<float>(count + 1);
  for (Index i = 0; i < divide_up(mean.size(), lane_count); ++i) {
    set_lanes(mean, i, (1 - share) * lanes_at(mean, i) + share * lanes_at(more, i));
  }
}

/// Keeps a frame's energies positive, and within 100 dB of their mean.
CLARICA_FLATTEN inline void floor_energy(Values energy) {
  const Index size = padded(energy.size());
  std::fill(energy.data() + energy.size(), energy.data() + size, 0.0F);
  const float sum = sum_of(energy.data(), size, [](const auto& x) { return x; });
  const float floor = 1e-10F * std::max(sum / static_cast<float>(energy.size()), 1e-24F);
  for (Index i = 0; i < size / lane_count; ++i) set_lanes(energy, i, lanes_at(energy, i) + floor);
}

}  // namespace clarica::detail
