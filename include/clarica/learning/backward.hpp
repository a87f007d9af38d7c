#pragma once

#include <array>
#include <vector>

#include "clarica/network/network.hpp"

namespace clarica::detail::net {

/// The slope of `squash`, from its value.
inline Lanes squash_slope(const Lanes& y) {
  const Lanes rest = (1.0F - y * y).max(1e-12F);
  return rest * rest.sqrt();
}

/// Backpropagation through the network, a frame at a time from the last.
/// A name that starts with d holds the loss's gradient in what it names.
class Backward {
 public:
  /// Adds to `gradient`, which is laid out like `weights`.
  Backward(const std::vector<float>& weights, float* gradient)
      : weights_(weights), gradient_(gradient) {
    for (Index i = 0; i < depth; ++i) {
      const Mix<width> mix = block(i).mix;
      for (Index m = mix.start; m < mix.end(); m += Mix<width>::matrix_size) {
        Square::Map(&weights_[m]) = Square::Map(&weights[m]).transpose();
      }
      d_state_[i].fill(Lanes(0));
    }
  }

  void step(const Trace<depth>& trace, const Activations<outputs>& d_output) {
    Activations<width> dx;
    through(output_layer, trace.last.data(), d_output.data(),
            [&](Index i, const Lanes& d) { dx[i] = d; });
    for (Index i = depth - 1; i >= 0; --i) through(block(i), trace.blocks[i], dx, d_state_[i]);
    for (Index i = 0; i < width; ++i) dx[i] = trace.blocks[0].joined[i].if_positive(dx[i], 0);
    add_gradient(input_layer, trace.input.data(), dx.data());
  }

 private:
  using Square = Eigen::Matrix<float, lane_count, lane_count>;

  void add(Index at, const Lanes& d) { add_to(gradient_ + at, d); }

  /// With x transposed, the sum over the groups is a product like any other.
  template <Index In, Index Out>
  CLARICA_FLATTEN void add_gradient(const Dense<In, Out>& layer, const Lanes* x, const Lanes* dy) {
    std::array<Square, In / lane_count> transposed;
    for (Index j = 0; j < In / lane_count; ++j)
      transposed[j] = Square::Map(x[j * lane_count].data());
    for (Square& square : transposed) square.transposeInPlace();
    for (Index j = 0; j < In / lane_count; ++j) {
      add_product<In>(dy->data(), Out, transposed[j].data(),
                      gradient_ + layer.start + j * lane_count);
    }
    for (Index i = 0; i < Out; ++i) add(layer.biases() + i * lane_count, dy[i]);
  }

  template <Index Stride>
  static void add_product(const float* left, Index rows, const float* right, float* sums) {
    for (; rows > 0; rows -= 8, left += 8 * lane_count, sums += 8 * Stride) {
      multiply(
          0, 8, lane_count, [=](Index i, Index k) { return left[i * lane_count + k]; },
          [=](Index k) { return load(right + k * lane_count); },
          [=](Index i, const Lanes& d) { add_to(sums + i * Stride, d); });
    }
  }

  /// Adds the layer's gradient, and calls `dx(channel, gradient)` for its input.
  template <Index In, Index Out, class Output>
  void through(const Dense<In, Out>& layer, const Lanes* x, const Lanes* dy, Output dx) {
    add_gradient(layer, x, dy);
    const float* const matrix = &weights_[layer.start];
    multiply(
        0, In, Out, [=](Index k, Index i) { return matrix[i * In + k]; },
        [=](Index i) { return dy[i]; }, dx);
  }

  void through(const Block& layers, const BlockTrace& t, Activations<width>& dx,
               Activations<width>& d_state) {
    Activations<width> d_mixed;
    Activations<width> d_hidden;
    through(layers.after_mix, t.mixed.data(), dx.data(),
            [&](Index i, const Lanes& d) { d_mixed[i] = d; });
    for (Index first = 0; first < width; first += Mix<width>::run) {
      multiply(
          0, lane_count, Mix<width>::run, [&](Index k, Index i) { return t.hidden[first + i][k]; },
          [&](Index i) { return d_mixed[first + i]; },
          [&](Index k, const Lanes& d) { add(layers.mix.matrix(first) + k * lane_count, d); });
    }
    layers.mix.apply(weights_.data(), d_mixed, d_hidden);
    for (Index i = 0; i < width; ++i) d_hidden[i] = t.hidden[i].if_positive(d_hidden[i], 0);
    through(layers.before_mix, t.middle.data(), d_hidden.data(),
            [&](Index i, const Lanes& d) { dx[i] += d; });

    Activations<2 * width> d_cell;
    for (Index i = 0; i < width; ++i) {
      const Lanes d = d_state[i] + dx[i];
      const Lanes& candidate = t.squashed[width + i];
      const Lanes gate = renewal(t.squashed[i]);
      d_cell[i] = (1 - least_renewal) / 2 * d * (candidate - t.joined[width + i]) *
                  squash_slope(t.squashed[i]);
      d_cell[width + i] = d * gate * squash_slope(candidate);
      d_state[i] = d * (1.0F - gate);
    }
    through(layers.cell, t.joined.data(), d_cell.data(),
            [&](Index i, const Lanes& d) { (i < width ? dx[i] : d_state[i - width]) += d; });
  }

  std::vector<float> weights_;  // With each mix transposed.
  float* gradient_;
  State d_state_;
};

}  // namespace clarica::detail::net
