#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "clarica/core/random.hpp"
#include "clarica/network/network.hpp"

namespace clarica::detail::net {

/// Calls `visit(start, rows, columns)` for each matrix but the mixes and the output layer's.
template <class Visit>
void for_each_hidden_matrix(Visit visit) {
  const auto one = [&]<Index In, Index Out>(const Dense<In, Out>& layer) {
    visit(layer.start, Out, In);
  };
  one(input_layer);
  for (Index i = 0; i < depth; ++i) {
    one(block(i).cell);
    one(block(i).before_mix);
    one(block(i).after_mix);
  }
}

/// Random weights, with memories from one frame to half a second, and mixes that start as local.
inline std::vector<float> initial_weights(Random random) {
  std::vector<float> weights(weight_count);
  const auto fill = [&](Index start, Index end, float limit) {
    for (Index i = start; i < end; ++i) weights[i] = random.uniform(-limit, limit);
  };
  for_each_hidden_matrix([&](Index start, Index rows, Index columns) {
    fill(start, start + rows * columns, 1 / std::sqrt(static_cast<float>(columns)));
  });
  fill(input_layer.biases(), input_layer.end(), 0.2F);
  fill(output_layer.start, output_layer.biases(), 0.05F);
  for (Index i = 0; i < depth; ++i) {
    const Block layers = block(i);
    for (int unit = 0; unit < width; ++unit) {
      store(&weights[layers.cell.biases() + unit * lane_count], Lanes(1 - 3.5F * unit / width));
    }
    fill(layers.mix.start, layers.mix.end(), 0.08F);
    for (Index group = 0; group < lane_count; ++group) {
      const auto link = [&](Index channel, Index to) {
        if (to >= 0 && to < lane_count)
          weights[layers.mix.matrix(channel) + group * lane_count + to] += 0.7F;
      };
      link(0, group);
      link(Mix<width>::run, group + 1);
      link(2 * Mix<width>::run, group - 1);
    }
  }
  return weights;
}

/// Muon (Jordan et al. 2024) for the hidden matrices: momentum, made nearly orthogonal so that
/// every direction learns at the same pace. Adam (Kingma and Ba 2015) for the other weights.
struct Optimiser {
  std::vector<float> weights;
  std::vector<float> momentum = std::vector<float>(weight_count);
  std::vector<float> variance = std::vector<float>(weight_count);

  /// `rate` is the share of the full learning rate; `count` is the number of this step, from 1.
  void step(const Eigen::ArrayXf& gradient, float rate, int count) {
    constexpr float muon_rate = 0.006F;
    constexpr float adam_rate = 0.002F;
    constexpr float decay = 0.03F;
    Values w(weights.data(), weight_count);
    Values m(momentum.data(), weight_count);
    Values v(variance.data(), weight_count);
    // A rare, huge gradient is cut to twice the usual size.
    const float seen = 1 - std::pow(0.99F, static_cast<float>(count - 1));
    const float excess = count > 1 ? std::sqrt(gradient.square().sum() * seen / v.sum()) / 2 : 1;
    const Eigen::ArrayXf g = gradient / std::max(excess, 1.0F);
    m += 0.07F * (g - m);
    v += 0.01F * (g.square() + 1e-24F - v);

    Eigen::ArrayXf change = adam_rate * (m / (v / (0.01F + 0.99F * seen)).sqrt() + decay * w);
    const Eigen::ArrayXf ahead = m + 0.07F * (g - m);
    for_each_hidden_matrix([&](Index start, Index rows, Index columns) {
      const Eigen::MatrixXf direction =
          orthogonalised(Eigen::MatrixXf::Map(&ahead[start], columns, rows));
      change.segment(start, rows * columns) =
          muon_rate * (direction.reshaped().array() + decay * w.segment(start, rows * columns));
    });
    w -= rate * change;
  }

 private:
  /// Five steps of Muon's Newton-Schulz iteration, which bring each singular value near to one.
  static Eigen::MatrixXf orthogonalised(Eigen::MatrixXf x) {
    x /= x.norm() + 1e-20F;
    for (int i = 0; i < 5; ++i) {
      const Eigen::MatrixXf gram = x.transpose() * x;
      const Eigen::MatrixXf polynomial = 2.0315F * gram * gram - 4.775F * gram;
      x = 3.4445F * x + x * polynomial;
    }
    return x;
  }
};

}  // namespace clarica::detail::net
