#pragma once

#include <vector>

#include "files/track_decoder.hpp"

namespace clarica::cli {

/// Any file that FFmpeg reads.
class ContainerSource final : public Source {
 public:
  explicit ContainerSource(std::shared_ptr<InputFile> file);

  [[nodiscard]] const std::vector<Track>& tracks() const override { return tracks_; }
  std::optional<Piece> next() override;
  [[nodiscard]] const std::shared_ptr<InputFile>& file() const override { return demuxer_.file(); }

  [[nodiscard]] const Demuxer& demuxer() const { return demuxer_; }

 private:
  Demuxer demuxer_;
  std::vector<TrackDecoder> decoders_;
  std::vector<Track> tracks_;
  std::size_t current_ = 0;  // The track that last got a packet.
  std::size_t ended_ = 0;    // How many tracks have been told of the end.
};

}  // namespace clarica::cli
