#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "files/input_file.hpp"

struct AVPacket;

namespace clarica::cli {

/// How samples are stored.
struct Encoding {
  enum class Kind : std::uint8_t { integer, floating, lossy };

  Kind kind = Kind::integer;
  int bits = 16;  ///< Of a sample; 16 for a lossy codec.
};

/// One audio track. A frame is one sample of each channel.
struct Track {
  int sample_rate = 0;
  std::size_t channels = 0;
  std::uint64_t speakers = 0;  ///< FFmpeg's mask of them; 0 if the file names none.
  Encoding encoding{};
  std::optional<std::size_t> frames{};  ///< As the file states it, or as its size suggests.
  bool exact_length = false;            ///< Whether the track has just that many.
  int stream = -1;                      ///< Its index in the container.
};

/// The next part of a file: samples of one track, or a packet of something else.
struct Piece {
  std::size_t track = 0;
  std::span<float> samples{};  ///< Interleaved, with a full scale of 1.
  double start = 0;            ///< When the track's first sample plays, in seconds.
  AVPacket* other = nullptr;
};

/// Streams all that a file holds, in its own order. Every fault is thrown as a FileError.
class Source {
 public:
  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  /// At least one.
  [[nodiscard]] virtual const std::vector<Track>& tracks() const = 0;

  /// Empty at the end, which is a fault if it comes before all the audio. A piece lasts until the
  /// next call.
  virtual std::optional<Piece> next() = 0;

  [[nodiscard]] virtual const std::shared_ptr<InputFile>& file() const = 0;
};

/// Thrown for a file that is sound, but is not a recording.
class NoAudio : public FileError {
 public:
  using FileError::FileError;
};

/// Thrown for a file that ends before its audio does.
class Truncated : public FileError {
 public:
  explicit Truncated(const fs::path& name)
      : FileError(name, "is truncated: the end of its audio is missing") {}
};

/// Thrown for files that were joined, in a format that does not allow it.
class Joined : public FileError {
 public:
  explicit Joined(const fs::path& name)
      : FileError(name, "is several files joined byte by byte; join them with sox or ffmpeg") {}
};

/// Thrown for a file that looks like no format at all.
class UnknownFormat : public FileError {
 public:
  using FileError::FileError;
};

/// Reads with the library that serves the format. `like` has the extension that names a rare one.
std::unique_ptr<Source> open_source(const std::shared_ptr<InputFile>& file, const fs::path& like);

/// The same for a path, or "-".
inline std::unique_ptr<Source> open_source(const fs::path& path) {
  return open_source(std::make_shared<InputFile>(path), path);
}

}  // namespace clarica::cli
