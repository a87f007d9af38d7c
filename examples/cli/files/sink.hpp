#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "files/source.hpp"

namespace clarica::cli {

/// What a user may choose of an output.
struct OutputSettings {
  std::optional<std::int64_t> bit_rate{};  ///< Of lossy audio, in bits a second; else the input's.
  double gain_db = 0;
  bool sound_only = false;  ///< Leave out pictures and subtitles.
};

/// Writes the pieces of a source in some format. Every fault is thrown as a FileError.
class Sink {
 public:
  /// How a track is stored.
  struct Storage {
    Encoding encoding;
    std::size_t padding = 0;  ///< The most frames that the codec may add.
  };

  Sink() = default;
  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;
  virtual ~Sink() = default;

  [[nodiscard]] virtual Storage storage(std::size_t track) const = 0;

  /// For an integer encoding, the samples are already rounded to its depth and in its range.
  virtual void write(const Piece& piece) = 0;

  virtual void finish() = 0;
};

}  // namespace clarica::cli
