#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "files/output_file.hpp"
#include "files/sink.hpp"

namespace clarica::cli {

/// Writes a source's pieces to a file that appears whole or not at all, or as WAV to "-".
/// Every fault is thrown as a FileError.
class AudioWriter {
 public:
  /// The format follows the extension. The source must outlive the writer.
  AudioWriter(const fs::path& path, const Source& source, const OutputRules& rules,
              const OutputSettings& settings = {});

  void write(Piece piece);

  /// Completes the file, and reads it back: each track must be there, as long as it was written and
  /// with its channels in place.
  void finish();

  /// Gives a finished file its name.
  void commit() { file_.commit(); }

 private:
  struct Tally {
    std::size_t samples = 0;
    std::size_t clipped = 0;
    float peak = 0;
  };

  void require_unclipped(std::size_t track) const;
  void read_back() const;

  fs::path path_;
  std::vector<Track> tracks_;
  double gain_db_;
  OutputFile file_;
  std::unique_ptr<Sink> sink_;
  std::vector<Tally> tallies_;
  std::vector<float> samples_;
};

}  // namespace clarica::cli
