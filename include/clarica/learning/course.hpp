#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <functional>
#include <future>
#include <optional>
#include <utility>
#include <vector>

#include "clarica/learning/lesson.hpp"

namespace clarica::detail::net {

/// The batches of a training run, spread over threads. Each of a batch's streams has its own seed
/// and its own gradient, so the result does not depend on the number of threads.
class Course {
 public:
  static constexpr Index batch_size = 16;
  static constexpr Index stretch = 200;  // Frames in a lesson: two seconds.

  /// No stream runs across a multiple of this many steps, so training can resume exactly there.
  static constexpr int term = 100;

  Course(Model model, Corpus speech, Corpus noise, std::uint64_t seed, int threads)
      : model_(std::move(model)),
        speech_(std::move(speech)),
        noise_(std::move(noise)),
        seed_(seed),
        lessons_(std::min<Index>(threads, batch_size), Lesson(model_, stretch)) {}

  Course(const Course&) = delete;  // The mixers point into it.
  Course& operator=(const Course&) = delete;

  /// The mean loss of this step's batch, and its gradient.
  double learn(const std::vector<float>& weights, int step, Eigen::ArrayXf& gradient) {
    std::array<double, batch_size> losses{};
    in_parallel(batch_size, [&](Lesson& lesson, Index i) {
      std::optional<Stream>& stream = streams_[i];
      if (!stream || stream->frames_left() < stretch) {
        Random random(Random(seed_).bits() + static_cast<std::uint64_t>(step * batch_size + i));
        const auto stretches = static_cast<Index>(random.log_uniform(1, 7));
        const Index count = std::min<Index>(stretches, term - step % term);
        stream.emplace(lesson.setup(model_), training_.mix((count * stretch + 1) * hop, random));
      }
      losses[i] = lesson.attempt(weights, *stream).loss;
      gradients_.col(i).setZero();
      lesson.add_gradient(weights, &gradients_(0, i));
      // Users' recordings may hold anything, and one overflow must not end hours of training.
      if (!is_finite(gradients_.col(i).sum() + static_cast<float>(losses[i]))) {
        gradients_.col(i).setZero();
        losses[i] = 0;
        stream.reset();
      }
    });
    gradient.setZero(weight_count);
    double loss = 0;
    for (Index i = 0; i < batch_size; ++i) {
      gradient += gradients_.col(i) / batch_size;
      loss += losses[i] / batch_size;
    }
    return loss;
  }

  /// The mean loss on fixed scenes from the held-out recordings, and their mean gain in SNR.
  std::pair<double, double> examine(const std::vector<float>& weights, Index scenes) {
    std::vector<Marks> marks(scenes);
    in_parallel(scenes, [&](Lesson& lesson, Index i) {
      Stream stream(lesson.setup(model_), validation_.mix((stretch + 1) * hop, Random(i)));
      marks[i] = lesson.attempt(weights, stream);
    });
    std::pair<double, double> means;
    for (const Marks& m : marks) {
      means.first += m.loss / static_cast<double>(scenes);
      means.second += 10 * std::log10((m.error_before + 1e-3) / (m.error_after + 1e-3)) /
                      static_cast<double>(scenes);
    }
    return means;
  }

 private:
  template <class Task>
  void in_parallel(Index count, Task task) {
    std::atomic<Index> next = 0;
    const auto work = [&](Lesson& lesson) {
      for (Index i = next++; i < count; i = next++) task(lesson, i);
    };
    std::vector<std::future<void>> helpers;
    for (std::size_t i = 1; i < lessons_.size(); ++i) {
      helpers.push_back(std::async(std::launch::async, work, std::ref(lessons_[i])));
    }
    work(lessons_[0]);
    for (std::future<void>& helper : helpers) helper.get();
  }

  Model model_;
  Corpus speech_;
  Corpus noise_;
  std::uint64_t seed_;
  SceneMixer training_{speech_, noise_, Corpus::Part::training};
  SceneMixer validation_{speech_, noise_, Corpus::Part::validation};
  std::vector<Lesson> lessons_;
  std::array<std::optional<Stream>, batch_size> streams_;
  Eigen::ArrayXXf gradients_{weight_count, batch_size};
};

}  // namespace clarica::detail::net
