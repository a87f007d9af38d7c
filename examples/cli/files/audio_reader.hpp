#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "files/descriptor.hpp"
#include "files/formats.hpp"

namespace clarica::cli {

/// Streams an audio file, or "-", as interleaved floats whose full scale is 1.
/// A frame is one sample of each channel. Every fault is thrown as a FileError.
class AudioReader {
 public:
  explicit AudioReader(const fs::path& path);

  /// The name for messages.
  [[nodiscard]] const fs::path& name() const { return name_; }
  [[nodiscard]] int sample_rate() const { return info_.samplerate; }
  [[nodiscard]] std::size_t channels() const { return static_cast<std::size_t>(info_.channels); }

  /// The length, unless only reading to the end can tell.
  [[nodiscard]] std::optional<std::size_t> frames() const;

  /// Whether the input is a pipe, which can be read only once.
  [[nodiscard]] bool is_stream() const { return !file_.is_regular_file(); }

  /// Fills `samples` with whole frames and returns that part, which is short only at the end.
  /// An end that comes too early is a fault.
  std::span<float> read(std::span<float> samples);

  /// Up to `frames` of what `read` will give next.
  std::span<const float> preview(std::size_t frames);

  /// Passes over some frames.
  void skip(std::size_t frames);

  /// libsndfile's view of the file, for copying its format and tags.
  [[nodiscard]] const SF_INFO& info() const { return info_; }
  [[nodiscard]] SNDFILE* header() const { return header_.get(); }

 private:
  [[nodiscard]] Sound open(SF_INFO& info) const;
  [[nodiscard]] Sound open_as_raw() const;
  [[nodiscard]] Sound open_without_size();
  [[nodiscard]] Sound checked(SNDFILE* opened) const;
  std::size_t decode(std::span<float> samples);

  fs::path name_;
  Descriptor file_;
  SF_INFO info_{};
  Sound header_;
  std::unique_ptr<Descriptor> sizeless_;  // libsndfile keeps its address.
  Sound endless_;                         // Reads on past a length that is missing or guessed.
  bool exact_length_ = false;
  sf_count_t position_ = 0;
  std::vector<float> ahead_;
  std::size_t ahead_used_ = 0;
};

}  // namespace clarica::cli
