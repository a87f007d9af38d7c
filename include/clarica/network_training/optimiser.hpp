#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "clarica/core/random.hpp"
#include "clarica/network/plan.hpp"

namespace clarica::detail::net {

/// Every dense layer but the output's.
inline std::vector<Dense> hidden_layers(const Plan& plan) {
  std::vector<Dense> layers{plan.input};
  for (const Block& block : plan.blocks) {
    layers.insert(layers.end(), {block.cell, block.before_mix, block.after_mix});
  }
  return layers;
}

/// Random weights, with memories from one frame to half a second, and mixes that start as local.
inline std::vector<float> initial_weights(const Plan& plan, Random random) {
  std::vector<float> weights(plan.weight_count());
  const auto fill = [&](Index start, Index end, float limit) {
    for (Index i = start; i < end; ++i) weights[i] = random.uniform(-limit, limit);
  };
  for (const Dense& layer : hidden_layers(plan)) {
    fill(layer.start, layer.biases(), 1 / std::sqrt(static_cast<float>(layer.inputs)));
  }
  fill(plan.input.biases(), plan.input.end(), 0.2F);
  fill(plan.output.start, plan.output.biases(), 0.05F);
  for (const Block& block : plan.blocks) {
    for (Index unit = 0; unit < plan.width; ++unit) {
      store(&weights[block.cell.biases() + unit * lane_count],
            1 - 3.5F * static_cast<float>(unit) / static_cast<float>(plan.width));
    }
    fill(block.mix.start, block.mix.end(), 0.08F);
    // Each run of channels reads the group at one distance. The last starts with none.
    for (Index run = 0; run < std::max<Index>(plan.width / Mix::run - 1, 1); ++run) {
      const Index distance = run % 2 == 1 ? (run + 1) / 2 : -run / 2;
      for (Index from = std::max<Index>(-distance, 0); std::max(from, from + distance) < lane_count;
           ++from) {
        weights[block.mix.matrix(run * Mix::run) + from * lane_count + from + distance] += 0.7F;
      }
    }
  }
  return weights;
}

/// Muon (Jordan et al. 2024) for the hidden matrices: momentum, made nearly orthogonal so that
/// every direction learns at the same pace. Adam (Kingma and Ba 2015) for the other weights.
struct Optimiser {
  std::vector<float> weights;
  Eigen::ArrayXf momentum = Eigen::ArrayXf::Zero(std::ssize(weights));
  Eigen::ArrayXf variance = momentum;

  /// `rate` is the share of the full learning rate; `count` is the number of this step, from 1.
  void step(const Plan& plan, const Eigen::ArrayXf& gradient, float rate, int count) {
    constexpr float muon_rate = 0.009F;
    constexpr float adam_rate = 0.004F;
    constexpr float decay = 0.03F;
    Values w(weights.data(), gradient.size());
    Eigen::ArrayXf& m = momentum;
    Eigen::ArrayXf& v = variance;
    // A rare, huge gradient is cut to twice the usual size.
    const float seen = 1 - std::pow(0.99F, static_cast<float>(count - 1));
    const float excess = count > 1 ? std::sqrt(gradient.square().sum() * seen / v.sum()) / 2 : 1;
    const Eigen::ArrayXf g = gradient / std::max(excess, 1.0F);
    m += 0.07F * (g - m);
    v += 0.01F * (g.square() + 1e-24F - v);

    Eigen::ArrayXf change = adam_rate * (m / (v / (0.01F + 0.99F * seen)).sqrt() + decay * w);
    const Eigen::ArrayXf ahead = m + 0.07F * (g - m);
    for (const auto& [start, columns, rows] : hidden_layers(plan)) {
      const Eigen::MatrixXf direction =
          orthogonalised(Eigen::MatrixXf::Map(&ahead[start], columns, rows));
      change.segment(start, rows * columns) =
          muon_rate * (direction.reshaped().array() + decay * w.segment(start, rows * columns));
    }
    change *= rate;
    w -= change;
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
