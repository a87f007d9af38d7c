#pragma once

#include <map>
#include <string>
#include <vector>

#include "files/demuxer.hpp"
#include "files/output_file.hpp"
#include "files/track_encoder.hpp"

namespace clarica::cli {

/// Any file that FFmpeg writes. It gets all of the source that its format has a place for.
class ContainerSink final : public Sink {
 public:
  /// `path` gives the format.
  ContainerSink(const fs::path& path, const Source& source, const OutputSettings& settings,
                OutputFile& file);

  [[nodiscard]] Storage storage(std::size_t track) const override {
    return encoders_[track].storage();
  }
  void write(const Piece& piece) override;
  void finish() override;

 private:
  [[nodiscard]] bool is(const char* formats) const {
    return av::is_among(container_->oformat->name, formats);
  }
  [[nodiscard]] bool keeps_extension() const;
  [[nodiscard]] bool keeps_chunks() const;
  [[nodiscard]] std::optional<std::uint64_t> sample_bytes(std::optional<std::size_t> frames) const;
  void open_bytes();
  void add_streams(const OutputSettings& settings);
  void add_track(const Track& track, const OutputSettings& settings);
  void write_header();
  void drain(TrackEncoder& encoder);
  void check(int status) const;

  fs::path path_;
  const Source* source_;
  const Demuxer* input_ = nullptr;  // Null for a rare format.
  OutputFile* file_;
  bool keeps_picture_ = false;
  std::int64_t start_ = -1;            // Of the output in its file; negative if that cannot seek.
  std::optional<std::string> header_;  // Of a stream, while it is held back.
  av::Owned<AVIOContext> bytes_;
  av::Owned<AVFormatContext> container_;
  std::vector<TrackEncoder> encoders_;
  std::map<int, AVStream*> copies_;  // By the input's index.
  bool is_wide_ = false;             // RF64.
  std::size_t frames_ = 0;           // Of the first track.
};

}  // namespace clarica::cli
