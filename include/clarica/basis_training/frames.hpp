#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "clarica/core/layout.hpp"
#include "clarica/core/random.hpp"
#include "clarica/core/sample.hpp"

namespace clarica::detail {

/// The value that this share of the values lie under; zero if there are none.
template <class Number>
Number quantile(std::vector<Number> values, double share) {
  if (values.empty()) return 0;
  const auto found =
      values.begin() + static_cast<Index>(share * static_cast<double>(values.size()));
  std::nth_element(values.begin(), found, values.end());
  return *found;
}

/// At most 256 evenly spread stretches of each channel of an interleaved signal, as the pipeline
/// would take them: each without its offset. A short signal is kept whole.
template <Sample T>
std::vector<std::vector<float>> excerpts(std::span<const T> signal, std::size_t channels,
                                         const Layout& layout) {
  constexpr std::size_t most = 256;
  const std::size_t length = signal.size() / channels;
  const auto stretch = static_cast<std::size_t>(32 * layout.size);
  const std::size_t count = length > most * stretch ? most : 1;
  std::vector<std::vector<float>> result(count * channels);
  for (std::size_t i = 0; i < result.size(); ++i) {
    const T* const first = signal.data() + i / channels * (length / count) * channels;
    result[i].resize(count == 1 ? length : stretch);
    for (std::size_t n = 0; n < result[i].size(); ++n) {
      result[i][n] = from_sample(first[n * channels + i % channels]);
    }
    const float offset = quantile(result[i], 0.5);  // The median, which no spike can move.
    for (float& x : result[i]) x -= offset;
  }
  return result;
}

/// A bounded, seeded choice of frames from some recordings, fit to learn from.
class TrainingFrames {
 public:
  TrainingFrames(std::span<const std::span<const float>> recordings, const Layout& layout,
                 Index limit, std::uint64_t seed)
      : layout_(layout) {
    Index available = 0;
    for (const std::span<const float> recording : recordings) {
      if (!std::all_of(recording.begin(), recording.end(), is_finite)) {
        problem_ = "the training signal holds a NaN or an infinity";
        return;
      }
      available += frames_in(recording);
    }
    choose(recordings, available, std::min(limit, available), Random(seed));
    drop_spikes();

    const Index needed = 4 * layout.block_size;
    if (available >= needed && frames_.empty()) {
      problem_ = "the training signal is silent or constant";
    } else if (count() < needed) {
      problem_ = "too few frames to train on: " + std::to_string(count()) +
                 " hold a signal, and at least " + std::to_string(needed) + " must";
    }
  }

  /// Why these frames cannot be learned from; empty if they can.
  [[nodiscard]] const std::string& problem() const { return problem_; }

  [[nodiscard]] Index count() const { return static_cast<Index>(frames_.size()); }

  /// Calls `use(index, samples)` for each frame, scaled so that together they have unit power.
  template <class Use>
  void for_each(Use use) const {
    double power = 0;
    for (const Choice& frame : frames_) power += frame.variance / static_cast<double>(count());
    const double scale = 1 / std::sqrt(power);
    std::vector<float> samples(layout_.size);
    for (Index index = 0; index < count(); ++index) {
      std::transform(frames_[index].samples, frames_[index].samples + layout_.size, samples.begin(),
                     [&](float x) { return static_cast<float>(scale * x); });
      use(index, ConstValues(samples.data(), layout_.size));
    }
  }

 private:
  struct Choice {
    const float* samples;
    double variance;
  };

  [[nodiscard]] Index frames_in(std::span<const float> recording) const {
    const auto length = static_cast<Index>(recording.size());
    return length < layout_.size ? 0 : (length - layout_.size) / layout_.hop + 1;
  }

  /// One frame at random from each of `wanted` equal stretches, less those that do not vary.
  void choose(std::span<const std::span<const float>> recordings, Index available, Index wanted,
              Random random) {
    auto recording = recordings.begin();
    Index passed = 0;
    for (Index i = 0; i < wanted; ++i) {
      const Index start = i * available / wanted;
      const Index frame = start + random.below((i + 1) * available / wanted - start);
      while (frame - passed >= frames_in(*recording)) passed += frames_in(*recording++);
      const float* const samples = recording->data() + (frame - passed) * layout_.hop;
      double sum = 0;
      double squares = 0;
      for (Index n = 0; n < layout_.size; ++n) {
        const double x = double{samples[n]} - samples[0];
        sum += x;
        squares += x * x;
      }
      const auto size = static_cast<double>(layout_.size);
      if (squares > 0) frames_.push_back({samples, (squares - sum * sum / size) / size});
    }
  }

  /// A few frames 30 dB over the loudest speech would own the covariance.
  void drop_spikes() {
    std::vector<double> variances;
    variances.reserve(frames_.size());
    for (const Choice& frame : frames_) variances.push_back(frame.variance);
    const double loud = quantile(variances, 0.98);
    std::erase_if(frames_, [&](const Choice& frame) { return frame.variance > 1e3 * loud; });
  }

  Layout layout_;
  std::vector<Choice> frames_;
  std::string problem_;
};

}  // namespace clarica::detail
