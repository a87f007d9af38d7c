#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "files/audio_reader.hpp"
#include "files/output_file.hpp"

namespace clarica::cli {

/// Rounds a sample to a depth of 8 to 32 bits and saturates. The result fills the top of 32 bits.
std::int32_t quantise(float sample, int bits);

/// Streams audio to a file that appears whole or not at all, or as WAV to "-".
/// Every fault is thrown as a FileError.
class AudioWriter {
 public:
  /// The format follows the extension. Rate and channels are those of `source`, and so are the
  /// depth and tags where the format allows.
  AudioWriter(const fs::path& path, const AudioReader& source, const OutputRules& rules);

  /// Appends whole interleaved frames, whose full scale is 1.
  void write(std::span<const float> samples);

  /// Completes the file and gives it its name.
  void commit();

 private:
  void open_sound();
  void complete_stream();

  bool streaming_;
  SF_INFO info_;
  OutputFile file_;
  Sound sound_;
  std::optional<off_t> header_position_;  // Of a stream that goes to a regular file.
  std::uint64_t bytes_ = 0;
  std::vector<std::int32_t> integers_;
};

}  // namespace clarica::cli
