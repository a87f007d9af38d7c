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
  Batches(const Model& model, Mixer mixer, EstimationFactory estimation, std::uint64_t seed,
          int threads, bool with_basis)
      : model_(model),
        mixer_(std::move(mixer)),
        estimation_(std::move(estimation)),
        seed_(seed),
        frames_(4000 / model.basis().frame_ms / 2 * 2),
        threads_(std::min<std::size_t>(thread_count(threads), batch_size)),
        gradients_(plan_of(model).weight_count() + (with_basis ? model.basis().demixing.size() : 0),
                   batch_size) {
    set_basis(model.basis());
  }

  /// Learn on only from a multiple of the checkpoint interval, where no example is under way.
  void set_basis(const LearnedBasis& basis) {
    model_ = Model(basis, {model_.network().shape});
    learners_.clear();
    learners_.reserve(threads_);
    while (learners_.size() < threads_) learners_.emplace_back(model_, frames_, estimation_);
  }

  /// The mean loss of this step's batch, and its gradient: in the weights, and then, if it was
  /// asked for, in the basis.
  double learn(const std::vector<float>& weights, int step, Eigen::ArrayXf& gradient) {
    std::array<double, batch_size> losses{};
    const Index count = std::ssize(weights);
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
      learners_[thread].backward(weights, own.data(), own.size() > count ? &own[count] : nullptr);
      // Users' recordings may hold anything, and one overflow must not end hours of training.
      if (!is_finite(own.sum() + static_cast<float>(losses[i]))) {
        own.setZero();
        losses[i] = 0;
        example.reset();
      }
    });
    // No example counts for much more than the median one. Some have a label that cannot be
    // guessed, such as a cry among the noises, and their large gradients would drown the rest.
    const Eigen::ArrayXf norms = gradients_.topRows(count).matrix().colwise().norm();
    Eigen::ArrayXf sorted = norms;
    std::sort(sorted.begin(), sorted.end());
    gradient.setZero(gradients_.rows());
    double loss = 0;
    for (Index i = 0; i < batch_size; ++i) {
      const float share = std::min(1.5F * sorted[batch_size / 2] / (norms[i] + 1e-20F), 1.0F);
      gradient += share / batch_size * gradients_.col(i);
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
  std::size_t threads_;
  std::vector<SegmentLearner> learners_;
  std::array<std::optional<Example>, batch_size> examples_;
  Eigen::ArrayXXf gradients_;
};

}  // namespace clarica::detail::net
