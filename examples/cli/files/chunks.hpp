#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "files/input_file.hpp"
#include "files/output_file.hpp"

// WAV, Wave64, AIFF and CAF are lists of chunks. FFmpeg does not say what size a header gave the
// samples, and writes back none of the chunks that hold cue points, loops or broadcast information.

namespace clarica::cli {

/// A chunk, as its header states it.
struct Chunk {
  std::string id;
  std::int64_t start = 0;  ///< Of its body.
  std::uint64_t size = 0;
};

/// The outline of such a file. That of a stream ends at its samples.
struct Chunks {
  enum class Family : std::uint8_t { none, wav, w64, aiff, caf };

  Family family = Family::none;  ///< RIFF, RIFX and RF64 are `wav`.
  Chunk samples{};
  std::vector<Chunk> others{};
  /// Whether the samples run to the end of the input, whatever the header says: its writer could
  /// not go back to fill in the size, or crashed before it did.
  bool open_ended = false;

  /// Whether the file ends before its samples do.
  [[nodiscard]] bool is_cut(const InputFile& file) const {
    return !open_ended && std::cmp_less(file.size() - samples.start, samples.size);
  }
};

/// \throws FileError if several such files are joined.
Chunks read_chunks(InputFile& file);

/// Appends to a finished file of the same family every chunk that does not describe the samples.
void append_chunks(InputFile& from, const Chunks& chunks, OutputFile& to);

/// Puts the sizes for this many bytes of samples in the header of a WAV stream, if they fit.
void state_wav_size(std::string& header, std::uint64_t bytes);

/// A whole 16-bit WAV file in memory, of samples that `gain` brings within full scale.
std::string mono_wav(std::span<const float> samples, int sample_rate, float gain);

/// The most bytes of samples that the 32-bit sizes of WAV and AIFF allow, with room for tags.
inline constexpr std::uint64_t max_wav_bytes = 0xFFF0'0000U;

}  // namespace clarica::cli
