#pragma once

#include <array>
#include <cstddef>

#include "clarica/core/product.hpp"

// The network's activations have a Lanes for each channel, and a group of bands in each lane. A
// layer is a place in the flat vector of weights, so one description serves inference, the gradient
// and the optimiser.

namespace clarica::detail {

template <Index Count>
using Activations = std::array<Lanes, static_cast<std::size_t>(Count)>;

/// An S-curve from -1 to 1 that costs a third of tanh.
inline Lanes squash(const Lanes& x) { return x * (1.0F + x * x).rsqrt(); }

/// W x + b. All groups share W, which is stored row by row. Each has its own b, and knows from that
/// where in the spectrum it lies.
template <Index In, Index Out>
struct Dense {
  static_assert(In % lane_count == 0, "the gradient takes a row of weights as whole Lanes");

  Index start;

  [[nodiscard]] constexpr Index biases() const { return start + In * Out; }
  [[nodiscard]] constexpr Index end() const { return biases() + Out * lane_count; }

  /// Calls `output(channel, value)`.
  template <class Output>
  void apply(const float* weights, const Lanes* x, Output output) const {
    const float* const matrix = weights + start;
    const float* const bias = weights + biases();
    multiply<register_tile, Out % register_tile != 0>(
        0, Out, In, [=](Index i, Index k) { return matrix[i * In + k]; },
        [=](Index k) { return x[k]; },
        [&](Index i, const Lanes& sum) { output(i, sum + load(bias + i * lane_count)); });
  }
};

/// Mixes the groups: each run of eight channels has a 16 by 16 matrix, stored column by column.
template <Index Channels>
struct Mix {
  static constexpr Index run = 8;
  static constexpr Index matrix_size = lane_count * lane_count;

  Index start;

  /// The matrix of a channel.
  [[nodiscard]] constexpr Index matrix(Index channel) const {
    return start + channel / run * matrix_size;
  }
  [[nodiscard]] constexpr Index end() const { return matrix(Channels); }

  void apply(const float* weights, const Activations<Channels>& x, Activations<Channels>& y) const {
    for (Index first = 0; first < Channels; first += run) {
      const float* const columns = weights + matrix(first);
      multiply<register_tile, run % register_tile != 0>(
          first, first + run, lane_count, [&](Index i, Index k) { return x[i][k]; },
          [=](Index k) { return load(columns + k * lane_count); },
          [&](Index i, const Lanes& sum) { y[i] = sum; });
    }
  }
};

}  // namespace clarica::detail
