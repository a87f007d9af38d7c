#pragma once

#include <cmath>

#include "clarica/core/lane_tools.hpp"
#include "clarica/core/rate.hpp"

namespace clarica {

/// How a basis cuts a stream into frames, and a frame's coefficients into blocks.
struct Layout {
  int sample_rate = 0;   ///< In hertz.
  Index size = 0;        ///< Samples in a frame, and coefficients too.
  Index hop = 0;         ///< Samples from one frame to the next; it divides `size`.
  Index block_size = 0;  ///< Coefficients that share a demixing matrix; it divides `size`.

  /// Blocks in a frame.
  [[nodiscard]] Index blocks() const { return size / block_size; }

  /// How many Lanes hold a frame's coefficients.
  [[nodiscard]] Index lanes() const { return kit::divide_up(size, lane_count); }

  /// How many hops pass in `seconds`.
  [[nodiscard]] float frames_in(float seconds) const {
    return seconds * static_cast<float>(sample_rate) / static_cast<float>(hop);
  }

  /// The weight of the newest frame in a running mean whose time constant is `seconds`.
  [[nodiscard]] float smoothing(float seconds) const {
    return 1 - std::exp(-1 / frames_in(seconds));
  }
};

}  // namespace clarica
