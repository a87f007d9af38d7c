#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "files/source.hpp"

namespace clarica::cli {

/// Streams one track of a file, or of "-", as interleaved floats whose full scale is 1.
/// A frame is one sample of each channel. Every fault is thrown as a FileError.
class AudioReader {
 public:
  /// The first track.
  explicit AudioReader(const fs::path& path) : source_(open_source(path)) {}

  AudioReader(std::unique_ptr<Source> source, std::size_t track)
      : source_(std::move(source)), track_(track) {}

  /// The name for messages.
  [[nodiscard]] const fs::path& name() const { return source_->file()->name(); }
  [[nodiscard]] int sample_rate() const { return source_->tracks()[track_].sample_rate; }
  [[nodiscard]] std::size_t channels() const { return source_->tracks()[track_].channels; }

  /// About the length, unless only reading to the end can tell.
  [[nodiscard]] std::optional<std::size_t> frames() const {
    return source_->tracks()[track_].frames;
  }

  /// Fills `samples` with whole frames and returns that part, which is short only at the end.
  std::span<float> read(std::span<float> samples);

  /// Passes over some frames.
  void skip(std::size_t frames);

  /// Whether there is no more.
  bool is_at_end();

 private:
  std::unique_ptr<Source> source_;
  std::size_t track_ = 0;
  std::span<const float> rest_;  // Of the last piece.
};

}  // namespace clarica::cli
