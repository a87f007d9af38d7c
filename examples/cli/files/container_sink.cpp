#include "files/container_sink.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "files/carried.hpp"
#include "files/container_source.hpp"
#include "files/formats.hpp"

namespace clarica::cli {
namespace {

/// As the file states it, or else as its packets have it.
std::int64_t bit_rate_of(const Demuxer& input, int index) {
  const AVStream& stream = *input.container().streams[index];
  if (stream.codecpar->bit_rate > 0 || input.file()->is_stream()) return stream.codecpar->bit_rate;
  Demuxer again(input.file());
  double bytes = 0;
  double seconds = 0;
  for (const AVPacket* packet = again.next(); packet != nullptr && seconds < 600;
       packet = again.next()) {
    if (packet->stream_index != index || packet->duration <= 0) continue;
    bytes += packet->size;
    seconds += static_cast<double>(packet->duration) * av_q2d(stream.time_base);
  }
  return seconds > 0 ? std::llround(8 * bytes / seconds) : 0;
}

// FFmpeg 7 made these const.
#if LIBAVFORMAT_VERSION_MAJOR < 61
using WrittenBytes = std::uint8_t*;
#else
using WrittenBytes = const std::uint8_t*;
#endif

}  // namespace

ContainerSink::ContainerSink(const fs::path& path, const Source& source,
                             const OutputSettings& settings, OutputFile& file)
    : path_(path), source_(&source), file_(&file) {
  av::silence_log();
  if (const auto* container = dynamic_cast<const ContainerSource*>(&source))
    input_ = &container->demuxer();
  AVFormatContext* container = nullptr;
  avformat_alloc_output_context2(&container, &output_format(path, input_), nullptr, nullptr);
  container_ = av::owned(container);
  av::isolate(*container);
  container->flags |= AVFMT_FLAG_BITEXACT;  // Equal runs give equal files.
  open_bytes();
  if (source.tracks().size() > 1 &&
      !is("mp4,mov,ipod,3gp,matroska,webm,ogg,opus,avi,mpegts,mpeg,vob,asf,mxf,nut")) {
    throw FileError(file.name(), "its format holds one audio track, and the input has " +
                                     std::to_string(source.tracks().size()) +
                                     "; use .mka, or the input's extension");
  }
  add_streams(settings);
  if (input_ != nullptr && !keeps_chunks()) carry_tags(input_->container(), *container);
  write_header();
}

bool ContainerSink::keeps_extension() const {
  return !is_standard_stream(path_) && extension_of(path_) == extension_of(source_->file()->name());
}

/// Those chunks hold the tags and the cover too.
bool ContainerSink::keeps_chunks() const {
  if (input_ == nullptr || is_standard_stream(path_)) return false;
  const Chunks::Family family = input_->chunks().family;
  return (family == Chunks::Family::wav && is("wav")) ||
         (family == Chunks::Family::aiff && is("aiff"));
}

std::optional<std::uint64_t> ContainerSink::sample_bytes(std::optional<std::size_t> frames) const {
  if (!frames || !is("wav,aiff")) return std::nullopt;
  const AVCodecParameters& codec = *container_->streams[0]->codecpar;
  return *frames * codec.ch_layout.nb_channels * av_get_exact_bits_per_sample(codec.codec_id) / 8;
}

void ContainerSink::open_bytes() {
  const Descriptor& out = file_->descriptor();
  if (out.is_regular_file() && (fcntl(out.number(), F_GETFL) & O_APPEND) == 0)
    start_ = lseek(out.number(), 0, SEEK_CUR);
  const auto write = [](void* opaque, WrittenBytes bytes, int size) {
    ContainerSink& self = *static_cast<ContainerSink*>(opaque);
    const std::string_view view(reinterpret_cast<const char*>(bytes), size);
    if (self.header_) self.header_->append(view);
    return self.header_ || self.file_->write(view) ? size : AVERROR(EIO);
  };
  const auto seek = [](void* opaque, std::int64_t offset, int whence) -> std::int64_t {
    const ContainerSink& self = *static_cast<ContainerSink*>(opaque);
    const Descriptor& file = self.file_->descriptor();
    if (whence == AVSEEK_SIZE) return file.size() - self.start_;
    return whence == SEEK_SET ? lseek(file.number(), self.start_ + offset, SEEK_SET) - self.start_
                              : AVERROR(EINVAL);
  };
  constexpr int size = 1 << 16;
  bytes_ =
      av::owned(avio_alloc_context(static_cast<std::uint8_t*>(av::allocated(av_malloc(size))), size,
                                   1, this, nullptr, write, start_ >= 0 ? +seek : nullptr));
  container_->pb = bytes_.get();
  container_->flush_packets = is_standard_stream(path_) ? 1 : 0;
}

void ContainerSink::add_track(const Track& track, const OutputSettings& settings) {
  const AVStream* const from =
      input_ != nullptr ? input_->container().streams[track.stream] : nullptr;
  const AVCodecID own = from != nullptr ? from->codecpar->codec_id : AV_CODEC_ID_NONE;
  const auto wanted = [&]() -> std::int64_t {
    if (settings.bit_rate) return *settings.bit_rate;
    const bool has_rate =
        track.encoding.kind == Encoding::Kind::lossy && av_get_bits_per_sample(own) == 0;
    const std::int64_t rate = has_rate ? bit_rate_of(*input_, track.stream) : 0;
    return rate > 0
               ? rate
               : std::min(3 * track.sample_rate, 96000) * static_cast<std::int64_t>(track.channels);
  };
  const bool primed = input_ != nullptr && plays_delay(input_->container().iformat->name, own);
  AVStream& stream = *av::allocated(avformat_new_stream(container_.get(), nullptr));
  encoders_.emplace_back(encoders_for(*container_->oformat, path_, track, own, keeps_extension()),
                         track, TrackEncoder::BitRate{wanted, settings.bit_rate.has_value()},
                         primed ? own : AV_CODEC_ID_NONE, *container_->oformat, stream,
                         file_->name());
  if (from != nullptr) carry_description(*from, stream);
}

/// In the input's order, but that covers come last, where the muxers of plain audio want them.
void ContainerSink::add_streams(const OutputSettings& settings) {
  if (input_ == nullptr) {
    add_track(source_->tracks()[0], settings);
    return;
  }
  const AVFormatContext& from = input_->container();
  const AVCodecID picture = container_->oformat->video_codec;
  const std::string extension = extension_of(path_);
  const bool for_picture = picture != AV_CODEC_ID_NONE && picture != AV_CODEC_ID_PNG &&
                           !av::is_among(extension.c_str(), "m4a,m4b,ogg,oga,wma");
  const bool keeps_others = !settings.sound_only && (for_picture || keeps_extension());
  for (const AVStream* stream : av::streams(from)) {
    if (av::is_audio(*stream)) {
      add_track(source_->tracks()[encoders_.size()], settings);
    } else if (keeps_others && !av::is_cover(*stream)) {
      copies_[stream->index] = carry_stream(*stream, from, *container_, file_->name());
      keeps_picture_ = keeps_picture_ || copies_[stream->index] != nullptr;
    }
  }
  for (const AVStream* stream : av::streams(from)) {
    if (av::is_cover(*stream) && !keeps_chunks())
      copies_[stream->index] = carry_cover(*stream, *container_);
  }
}

void ContainerSink::write_header() {
  const Track& first = source_->tracks()[0];
  is_wide_ = is("wav") && !is_standard_stream(path_) &&
             (extension_of(path_) == "rf64" || source_->file()->peek(0, 4) == "RF64" ||
              sample_bytes(first.frames) > max_wav_bytes);
  av::Options options;
  options.set("rf64", is_wide_ ? "always" : "never");
  options.set("write_id3v2", is("aiff") && !keeps_chunks() ? "1" : "0");
  // By default an edit list is in milliseconds, and the audio could start between two samples.
  options.set("movie_timescale", std::to_string(first.sample_rate));
  if (av_dict_get(container_->metadata, "com.", nullptr, AV_DICT_IGNORE_SUFFIX) != nullptr) {
    options.set("movflags", "use_metadata_tags");
  }
  // The muxer drops this tag as it starts, to put its own name there.
  const std::string software = av::tag(container_->metadata, "encoder");
  check(avformat_init_output(container_.get(), options.get()));
  if (!software.empty()) av_dict_set(&container_->metadata, "encoder", software.c_str(), 0);
  if (start_ < 0) header_.emplace();
  check(avformat_write_header(container_.get(), nullptr));
  if (!header_) return;
  avio_flush(bytes_.get());
  if (const auto bytes = sample_bytes(first.frames); bytes && first.exact_length)
    state_wav_size(*header_, *bytes);
  file_->write(*header_);
  header_.reset();
}

void ContainerSink::check(int status) const {
  file_->check();
  if (status < 0) throw FileError(file_->name(), "cannot write: " + av::message(status));
}

void ContainerSink::drain(TrackEncoder& encoder) {
  while (AVPacket* const packet = encoder.receive())
    check(av_interleaved_write_frame(container_.get(), packet));
}

void ContainerSink::write(const Piece& piece) {
  if (piece.other != nullptr) {
    const auto copy = copies_.find(piece.other->stream_index);
    if (copy == copies_.end() || copy->second == nullptr) return;
    const av::Owned<AVPacket> packet = av::owned(av_packet_clone(piece.other));
    av_packet_rescale_ts(packet.get(), input_->container().streams[copy->first]->time_base,
                         copy->second->time_base);
    packet->stream_index = copy->second->index;
    packet->pos = -1;
    check(av_interleaved_write_frame(container_.get(), packet.get()));
    return;
  }
  if (piece.track == 0) frames_ += piece.samples.size() / source_->tracks()[0].channels;
  if (!is_wide_ && !is_standard_stream(path_) && sample_bytes(frames_) > max_wav_bytes) {
    throw FileError(file_->name(), "would pass its format's limit of 4 GiB; use .flac or .rf64");
  }
  // A track alone has nothing to keep time with.
  encoders_[piece.track].add(piece.samples,
                             keeps_picture_ || encoders_.size() > 1 ? piece.start : 0);
  drain(encoders_[piece.track]);
}

void ContainerSink::finish() {
  if (frames_ == 0 && container_->streams[0]->codecpar->codec_id == AV_CODEC_ID_OPUS) {
    throw FileError(file_->name(), "the input has no samples, and an Opus file needs some");
  }
  for (TrackEncoder& encoder : encoders_) {
    encoder.finish();
    drain(encoder);
  }
  check(av_write_trailer(container_.get()));
  if (keeps_chunks()) append_chunks(*input_->file(), input_->chunks(), *file_);
  file_->check();
}

}  // namespace clarica::cli
