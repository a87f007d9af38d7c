#pragma once

#include <cstddef>
#include <vector>

#include "files/audio_reader.hpp"

namespace clarica::cli {

/// Audio in memory.
struct Audio {
  int sample_rate = 0;
  std::size_t channels = 1;
  std::vector<float> samples;  ///< Interleaved.

  [[nodiscard]] std::size_t frames() const { return samples.size() / channels; }

  /// One channel alone.
  [[nodiscard]] std::vector<float> channel(std::size_t index) const;

  /// The mean of the channels.
  [[nodiscard]] std::vector<float> mono() const;
};

/// At most `max_frames` from a fresh reader: the whole file if it fits, or
/// else evenly spread stretches of `stretch_frames`, joined end to end.
/// \throws FileError if the file is damaged.
Audio read_sample(AudioReader& reader, std::size_t max_frames, std::size_t stretch_frames);

}  // namespace clarica::cli
