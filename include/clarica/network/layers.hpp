#pragma once

#include "clarica/core/product.hpp"

// The network's activations have a Lanes for each channel, and a group of bands in each lane. A
// layer is a place in the flat vector of weights, so one description serves inference, the gradient
// and the optimiser.

namespace clarica::detail::net {

/// An S-curve from -1 to 1 that costs a third of tanh.
inline Lanes squash(const Lanes& x) { return x * (1.0F + x * x).rsqrt(); }

/// W x + b. All groups share W, which is stored row by row. Each has its own b, and knows from that
/// where in the spectrum it lies. The outputs are a multiple of 8.
struct Dense {
  Index start = 0;
  Index inputs = 0;
  Index outputs = 0;

  [[nodiscard]] Index biases() const { return start + inputs * outputs; }
  [[nodiscard]] Index end() const { return biases() + outputs * lane_count; }

  CLARICA_KERNEL void apply(const float* weights, const Lanes* x, Lanes* y) const {
    const float* const matrix = weights + start;
    const float* const bias = weights + biases();
    const Index stride = inputs;
    multiply<register_tile, 8 % register_tile != 0>(
        0, outputs, stride, [=](Index i, Index k) { return matrix[i * stride + k]; },
        [=](Index k) { return x[k]; },
        [=](Index i, const Lanes& sum) { y[i] = sum + load(bias + i * lane_count); });
  }
};

/// Mixes the groups: each run of eight channels has a 16 by 16 matrix, stored column by column.
struct Mix {
  static constexpr Index run = 8;
  static constexpr Index matrix_size = lane_count * lane_count;

  Index start = 0;
  Index channels = 0;

  /// The matrix of a channel.
  [[nodiscard]] Index matrix(Index channel) const { return start + channel / run * matrix_size; }
  [[nodiscard]] Index end() const { return matrix(channels); }

  CLARICA_KERNEL void apply(const float* weights, const Lanes* x, Lanes* y) const {
    for (Index first = 0; first < channels; first += run) {
      const float* const columns = weights + matrix(first);
      multiply<register_tile, run % register_tile != 0>(
          first, first + run, lane_count, [=](Index i, Index k) { return x[i][k]; },
          [=](Index k) { return load(columns + k * lane_count); },
          [=](Index i, const Lanes& sum) { y[i] = sum; });
    }
  }
};

/// Two residual steps: along time, a gated recurrent cell; then along frequency, a mix.
struct Block {
  Block(Index start, Index width, Index feedback)
      : cell{start, width + feedback, 2 * width},
        before_mix{cell.end(), width, width},
        mix{before_mix.end(), width},
        after_mix{mix.end(), width, width} {}

  Dense cell;  // From input and state, to renewal gates and candidates.
  Dense before_mix;
  Mix mix;
  Dense after_mix;
};

}  // namespace clarica::detail::net
