#include "files/container_source.hpp"

#include <algorithm>
#include <utility>

#include "files/rare_formats.hpp"

namespace clarica::cli {

ContainerSource::ContainerSource(std::shared_ptr<InputFile> file) : demuxer_(std::move(file)) {
  for (const AVStream* stream : av::streams(demuxer_.container())) {
    if (av::is_audio(*stream)) tracks_.push_back(decoders_.emplace_back(demuxer_, *stream).track());
  }
  if (tracks_.empty()) throw NoAudio(demuxer_.file()->name(), "holds no audio");
}

std::optional<Piece> ContainerSource::next() {
  while (true) {
    const std::span<float> samples = decoders_[current_].receive();
    if (!samples.empty()) return Piece{current_, samples, decoders_[current_].start()};
    if (ended_ == decoders_.size()) return std::nullopt;
    AVPacket* const packet = ended_ == 0 ? demuxer_.next() : nullptr;
    if (packet == nullptr) {
      current_ = ended_++;
    } else if (av::is_audio(*demuxer_.container().streams[packet->stream_index])) {
      current_ = std::ranges::find(tracks_, packet->stream_index, &Track::stream) - tracks_.begin();
      if (current_ == tracks_.size()) {
        throw FileError(file()->name(),
                        "gains an audio track part of the way through; convert it with ffmpeg");
      }
    } else {
      return Piece{.other = packet};
    }
    decoders_[current_].send(packet);
  }
}

std::unique_ptr<Source> open_source(const std::shared_ptr<InputFile>& file, const fs::path& like) {
  if (is_rare_input(like) || file->peek(0, 4) == "RIFX") return open_rare_source(file);
  return std::make_unique<ContainerSource>(file);
}

}  // namespace clarica::cli
