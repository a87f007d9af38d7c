#pragma once

#include <algorithm>
#include <vector>

#include "clarica/core/dry_mix.hpp"
#include "clarica/core/layout.hpp"
#include "clarica/core/sample.hpp"

namespace clarica::detail {

/// Framing and overlap-add for each channel, over a span of one or more hops.
///
/// Both buffers start with one frame of history. The span's sample p sits at size + p, and leaves
/// from p + 1: a delay of size - 1, the least at which every frame that covers it is complete.
class Framer {
 public:
  Framer(const Layout& layout, Index frames, Index channels)
      : size_(layout.size),
        hop_(layout.hop),
        length_(size_ + frames * hop_),
        input_(length_ * channels),
        output_(input_.size()) {}

  template <Sample T>
  void write(Index channel, Index position, const T* samples, Index stride, Index count) {
    float* const to = &input_[channel * length_ + size_ + position];
    for (Index i = 0; i < count; ++i) to[i] = from_sample(samples[i * stride]);
  }

  template <Sample T>
  void read(Index channel, Index position, const DryMix& mix, T* samples, Index stride,
            Index count) const {
    const float* const dry = &input_[channel * length_ + position + 1];
    const float* const wet = &output_[channel * length_ + position + 1];
    const auto emit = [&](Index i, float share) {
      samples[i * stride] = to_sample<T>(share * dry[i] + (1 - share) * wet[i]);
    };
    const Index gliding = std::min(count, mix.remaining());
    const float steady = mix.at(gliding);
    for (Index i = 0; i < gliding; ++i) emit(i, mix.at(i));
    for (Index i = gliding; i < count; ++i) emit(i, steady);
  }

  /// Some channels of the frame that is complete once `frame` + 1 hops of the span are written.
  [[nodiscard]] Channels input(Index frame, Index channel, Index channels) const {
    return {&input_[channel * length_ + (frame + 1) * hop_], size_, channels, length_};
  }

  /// Where the estimate of that frame is added.
  Values output(Index frame, Index channel) {
    return {&output_[channel * length_ + (frame + 1) * hop_], size_};
  }

  /// Starts the next span.
  void advance() {
    for (auto in = input_.begin(), out = output_.begin(); in != input_.end();
         in += length_, out += length_) {
      std::copy(in + length_ - size_, in + length_, in);
      std::copy(out + length_ - size_, out + length_, out);
      std::fill(out + size_, out + length_, 0.0F);
    }
  }

  void reset() {
    std::fill(input_.begin(), input_.end(), 0.0F);
    std::fill(output_.begin(), output_.end(), 0.0F);
  }

 private:
  Index size_;
  Index hop_;
  Index length_;
  std::vector<float> input_;
  std::vector<float> output_;
};

}  // namespace clarica::detail
