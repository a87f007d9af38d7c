#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "clarica/core/parallel.hpp"
#include "clarica/network_training/example.hpp"

namespace clarica::detail::net {

/// The batches of a training run, spread over threads. Each of a batch's examples has its own seed
/// and its own gradient, so the result does not depend on the number of threads.
class Batches {
 public:
  static constexpr Index batch_size = 16;

  /// No example runs across a multiple of this many steps, so training can resume exactly there.
  static constexpr int checkpoint_interval = 100;

  /// Of the model, only the basis and the shape are used.
  Batches(Model model, Mixer mixer, EstimationFactory estimation, std::uint64_t seed, int threads)
      : model_(std::move(model)),
        mixer_(std::move(mixer)),
        estimation_(std::move(estimation)),
        seed_(seed),
        frames_(4000 / model_.basis().frame_ms / 2 * 2),
        gradients_(plan_of(model_).weight_count(), batch_size) {
    const std::size_t count = std::min<std::size_t>(thread_count(threads), batch_size);
    learners_.reserve(count);
    while (learners_.size() < count) learners_.emplace_back(model_, frames_, estimation_);
  }

  /// The mean loss of this step's batch, and its gradient.
  double learn(const std::vector<float>& weights, int step, Eigen::ArrayXf& gradient) {
    std::array<double, batch_size> losses{};
    parallel_for(batch_size, learners_.size(), [&](std::size_t i, std::size_t thread) {
      std::optional<Example>& example = examples_[i];
      if (!example || example->is_finished()) {
        Random random(Random(seed_).bits() + static_cast<std::uint64_t>(step) * batch_size + i);
        const Index segments = std::min<Index>(static_cast<Index>(random.log_uniform(1, 7)),
                                               checkpoint_interval - step % checkpoint_interval);
        example.emplace(model_, mix(Corpus::Part::training, segments, random), estimation_);
      }
      auto own = gradients_.col(static_cast<Index>(i));
      own.setZero();
      losses[i] = learners_[thread].forward(weights, *example).loss;
      learners_[thread].backward(weights, own.data());
      // Users' recordings may hold anything, and one overflow must not end hours of training.
      if (!is_finite(own.sum() + static_cast<float>(losses[i]))) {
        own.setZero();
        losses[i] = 0;
        example.reset();
      }
    });
    gradient.setZero(gradients_.rows());
    double loss = 0;
    for (Index i = 0; i < batch_size; ++i) {
      gradient += gradients_.col(i) / batch_size;
      loss += losses[i] / batch_size;
    }
    return loss;
  }

  /// The mean loss on fixed mixtures of the held-out recordings, and their mean gain in SNR.
  std::pair<double, double> validate(const std::vector<float>& weights, std::size_t count) {
    std::vector<SegmentScore> scores(count);
    parallel_for(count, learners_.size(), [&](std::size_t i, std::size_t thread) {
      Example example(model_, mix(Corpus::Part::validation, 1, Random(i)), estimation_);
      scores[i] = learners_[thread].forward(weights, example);
    });
    std::pair<double, double> means;
    for (const SegmentScore& score : scores) {
      means.first += score.loss / static_cast<double>(count);
      means.second += 10 * std::log10((score.error_before + 1e-3) / (score.error_after + 1e-3)) /
                      static_cast<double>(count);
    }
    return means;
  }

 private:
  [[nodiscard]] Mixture mix(Corpus::Part part, Index segments, Random random) const {
    const int rate = mixer_.draw_rate(random);
    const Index length = segments * frames_ * SubbandBasis(model_, rate).layout().hop;
    return mixer_.mix(part, {static_cast<float>(rate), length, random});
  }

  Model model_;
  Mixer mixer_;
  EstimationFactory estimation_;
  std::uint64_t seed_;
  Index frames_;  // In a segment: two seconds.
  std::vector<SegmentLearner> learners_;
  std::array<std::optional<Example>, batch_size> examples_;
  Eigen::ArrayXXf gradients_;
};

}  // namespace clarica::detail::net
