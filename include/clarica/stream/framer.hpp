#pragma once

#include <algorithm>
#include <vector>

#include "clarica/core/layout.hpp"
#include "clarica/core/sample.hpp"
#include "clarica/stream/dry_mix.hpp"

namespace clarica::detail {

/// Framing and overlap-add for each channel, over a span of one or more hops.
///
/// Both buffers start with a history of one frame and the look-ahead. The span's sample p sits at
/// history + p, and leaves from p + grain, where every block ends on a multiple of the grain. That
/// is the least delay at which every frame that covers it is complete.
class Framer {
 public:
  Framer(const Layout& layout, Index frames, Index look_ahead, Index channels)
      : size_(layout.size),
        hop_(layout.hop),
        history_(size_ + look_ahead * hop_),
        length_(history_ + frames * hop_),
        input_(length_ * channels),
        output_(input_.size()),
        voice_(length_ / hop_) {}

  /// The grain must divide the hop.
  void set_grain(Index grain) { grain_ = grain; }

  [[nodiscard]] Index grain() const { return grain_; }

  [[nodiscard]] Index delay() const { return history_ - grain_; }

  template <Sample T>
  void write(Index channel, Index position, const T* samples, Index stride, Index count) {
    float* const to = &input_[channel * length_ + history_ + position];
    for (Index i = 0; i < count; ++i) to[i] = from_sample(samples[i * stride]);
  }

  template <Sample T>
  void read(Index channel, Index position, const DryMix& mix, T* samples, Index stride,
            Index count) const {
    const float* const dry = &input_[channel * length_ + position + grain_];
    const float* const wet = &output_[channel * length_ + position + grain_];
    const auto emit = [&](Index i, float share) {
      samples[i * stride] = to_sample<T>(share * dry[i] + (1 - share) * wet[i]);
    };
    const Index gliding = std::min(count, mix.remaining());
    const float steady = mix.at(gliding);
    for (Index i = 0; i < gliding; ++i) emit(i, mix.at(i));
    for (Index i = gliding; i < count; ++i) emit(i, steady);
  }

  /// The sum of the voice probability over the samples that `read` gives.
  [[nodiscard]] float voice(Index position, Index count) const {
    float sum = 0;
    for (Index n = position + grain_, end = n + count; n < end;) {
      const Index run = std::min(hop_ - n % hop_, end - n);
      sum += voice_[n / hop_] * static_cast<float>(run);
      n += run;
    }
    return sum;
  }

  /// The frame that is complete once `frame` + 1 hops of the span are written.
  [[nodiscard]] ConstValues input(Index frame, Index channel) const {
    return {&input_[channel * length_ + history_ - size_ + (frame + 1) * hop_], size_};
  }

  /// Where the estimate that is made then is added: that of the frame one look-ahead before.
  Values output(Index frame, Index channel) {
    return {&output_[channel * length_ + (frame + 1) * hop_], size_};
  }

  /// Overlaps that estimate's voice probability with its neighbours'.
  void add_voice(Index frame, float probability) {
    const Index hops = size_ / hop_;
    for (Index i = 1; i <= hops; ++i) voice_[frame + i] += probability / static_cast<float>(hops);
  }

  /// Starts the next span.
  void advance() {
    const auto shift = [](float* values, Index length, Index kept) {
      std::fill(std::copy(values + length - kept, values + length, values), values + length, 0.0F);
    };
    for (Index first = 0; first < std::ssize(input_); first += length_) {
      float* const in = &input_[first];
      std::copy(in + length_ - history_, in + length_, in);
      shift(&output_[first], length_, history_);
    }
    shift(voice_.data(), length_ / hop_, history_ / hop_);
  }

  void reset() {
    std::fill(input_.begin(), input_.end(), 0.0F);
    std::fill(output_.begin(), output_.end(), 0.0F);
    std::fill(voice_.begin(), voice_.end(), 0.0F);
  }

 private:
  Index size_;
  Index hop_;
  Index history_;
  Index length_;
  Index grain_ = 1;
  std::vector<float> input_;
  std::vector<float> output_;
  std::vector<float> voice_;  // For each hop of the output.
};

}  // namespace clarica::detail
