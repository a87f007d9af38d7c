#pragma once

#include <algorithm>
#include <vector>

#include "clarica/network/forward.hpp"

namespace clarica::detail::net {

/// The slope of `squash`, from its value.
inline Lanes squash_slope(const Lanes& y) {
  const Lanes rest = (1.0F - y * y).max(1e-12F);
  return rest * rest.sqrt();
}

/// The way back through one dense layer. Its gradient is a sum over groups and frames, so some
/// frames are gathered into one large product.
class DenseBackward {
 public:
  DenseBackward(const Dense& layer, const float* weights)
      : layer_(layer),
        transposed_(
            Eigen::MatrixXf::Map(weights + layer.start, layer.inputs, layer.outputs).transpose()),
        x_(Eigen::MatrixXf::Zero(padded(layer.inputs), rows)),
        dy_(rows, layer.outputs) {}

  /// Notes a frame's input and the gradient in its output.
  CLARICA_KERNEL void add(const Lanes* x, const Lanes* dy, float* gradient) {
    x_.block(0, held_, layer_.inputs, lane_count) =
        Activations::Map(x[0].data(), lane_count, layer_.inputs).transpose();
    for (Index i = 0; i < layer_.outputs; ++i) {
      store(&dy_(held_, i), dy[i]);
      add_to(gradient + layer_.biases() + i * lane_count, dy[i]);
    }
    held_ += lane_count;
  }

  /// Writes the gradient in the input.
  CLARICA_KERNEL void pull(const Lanes* dy, Lanes* dx) const {
    const float* const matrix = transposed_.data();
    const Index stride = layer_.outputs;
    multiply(
        0, layer_.inputs, stride, [=](Index k, Index i) { return matrix[k * stride + i]; },
        [=](Index i) { return dy[i]; }, [=](Index k, const Lanes& sum) { dx[k] = sum; });
  }

  [[nodiscard]] bool is_full() const { return held_ == rows; }

  /// A last Lanes of inputs runs past the end of its row, and adds zeros there.
  CLARICA_KERNEL void flush(float* gradient) {
    const float* const dy = dy_.data();
    const Index stride = x_.rows();
    for (Index first = 0; first < layer_.inputs; first += lane_count) {
      const float* const x = &x_(first, 0);
      float* const sums = gradient + layer_.start + first;
      multiply(
          0, layer_.outputs, held_, [=](Index i, Index r) { return dy[i * rows + r]; },
          [=](Index r) { return load(x + r * stride); },
          [&](Index i, const Lanes& sum) { add_to(sums + i * layer_.inputs, sum); });
    }
    held_ = 0;
  }

 private:
  using Activations = Eigen::Matrix<float, lane_count, Eigen::Dynamic>;

  static constexpr Index rows = 5 * lane_count;

  Dense layer_;
  Eigen::MatrixXf transposed_;
  Eigen::MatrixXf x_;
  Eigen::MatrixXf dy_;
  Index held_ = 0;
};

/// Backpropagation through the network, a frame at a time from the last.
/// A name that starts with d holds the loss's gradient in what it names.
class Backward {
 public:
  /// Adds to `gradient`, which is laid out like `weights`.
  Backward(const Plan& plan, const std::vector<float>& weights, float* gradient)
      : plan_(&plan),
        weights_(weights),
        gradient_(gradient),
        d_state_(plan.blocks.size() * plan.width, Lanes(0)),
        dx_(plan.width),
        d_first_(2 * plan.width),
        d_second_(2 * plan.width) {
    for (const Block& block : plan.blocks) {
      for (Index m = block.mix.start; m < block.mix.end(); m += Mix::matrix_size) {
        Square::Map(&weights_[m]) = Square::Map(&weights[m]).transpose();
      }
      for (const Dense& layer : {block.cell, block.before_mix, block.after_mix}) {
        layers_.emplace_back(layer, weights.data());
      }
    }
    layers_.emplace_back(plan.input, weights.data());
    layers_.emplace_back(plan.output, weights.data());
  }

  void step(Trace& trace, const Lanes* d_output) {
    through(layers_.back(), trace.last(), d_output, dx_.data());
    for (Index i = std::ssize(plan_->blocks) - 1; i >= 0; --i) through_block(i, trace.block(i));
    const Lanes* const x = trace.block(0).joined;
    for (Index i = 0; i < plan_->width; ++i) dx_[i] = x[i].if_positive(dx_[i], 0);
    layers_[layers_.size() - 2].add(trace.input(), dx_.data(), gradient_);
    if (layers_[0].is_full()) finish();
  }

  /// Writes the gradient in the input of the last step.
  void pull_input(Lanes* d_input) const { layers_[layers_.size() - 2].pull(dx_.data(), d_input); }

  /// Call it after the last step.
  void finish() {
    for (DenseBackward& layer : layers_) layer.flush(gradient_);
  }

 private:
  using Square = Eigen::Matrix<float, lane_count, lane_count>;

  void through(DenseBackward& layer, const Lanes* x, const Lanes* dy, Lanes* dx) {
    layer.add(x, dy, gradient_);
    layer.pull(dy, dx);
  }

  CLARICA_KERNEL void through_block(Index b, const Trace::Part& t) {
    const Index width = plan_->width;
    const Block& block = plan_->blocks[b];
    Lanes* const dx = dx_.data();
    Lanes* const d_mixed = d_first_.data();
    Lanes* const d_hidden = d_second_.data();
    through(layers_[3 * b + 2], t.mixed, dx, d_mixed);
    for (Index first = 0; first < width; first += Mix::run) {
      float* const sums = gradient_ + block.mix.matrix(first);
      multiply(
          0, lane_count, Mix::run, [=](Index k, Index i) { return t.hidden[first + i][k]; },
          [=](Index i) { return d_mixed[first + i]; },
          [=](Index k, const Lanes& d) { add_to(sums + k * lane_count, d); });
    }
    block.mix.apply(weights_.data(), d_mixed, d_hidden);
    for (Index i = 0; i < width; ++i) d_hidden[i] = t.hidden[i].if_positive(d_hidden[i], 0);
    Lanes* const d_middle = d_first_.data();
    through(layers_[3 * b + 1], t.middle, d_hidden, d_middle);

    Lanes* const d_state = &d_state_[b * width];
    Lanes* const d_cell = d_second_.data();
    for (Index i = 0; i < width; ++i) {
      dx[i] += d_middle[i];
      const Lanes d = d_state[i] + dx[i];
      const Lanes& candidate = t.squashed[width + i];
      const Lanes gate = renewal(t.squashed[i]);
      d_cell[i] = (1 - least_renewal) / 2 * d * (candidate - t.joined[width + i]) *
                  squash_slope(t.squashed[i]);
      d_cell[width + i] = d * gate * squash_slope(candidate);
      d_state[i] = d * (1.0F - gate);
    }
    Lanes* const d_joined = d_first_.data();
    through(layers_[3 * b], t.joined, d_cell, d_joined);
    for (Index i = 0; i < width; ++i) dx[i] += d_joined[i];
    for (Index i = width; i < block.cell.inputs; ++i) d_state[i - width] += d_joined[i];
  }

  const Plan* plan_;
  std::vector<float> weights_;  // With each mix transposed.
  float* gradient_;
  std::vector<DenseBackward> layers_;  // Three for each block, then the input's and the output's.
  std::vector<Lanes> d_state_;
  std::vector<Lanes> dx_;
  std::vector<Lanes> d_first_;  // These two are scratch.
  std::vector<Lanes> d_second_;
};

}  // namespace clarica::detail::net
