#include "files/demuxer.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <string>
#include <utility>

#include "files/outline.hpp"
#include "files/source.hpp"

namespace clarica::cli {
namespace {

constexpr const char* damaged = "is truncated or corrupt: ";

}  // namespace

Demuxer::Demuxer(std::shared_ptr<InputFile> file)
    : file_(std::move(file)), chunks_(read_chunks(*file_)) {
  av::silence_log();
  open_bytes();
  open_container();
  reading_header_ = false;
  bytes_->eof_reached = 0;
  note_stated_lengths();
  // These headers say all that there is to say, and a pipe must not be waited on for more.
  if (is("wav,w64,au") && container_->nb_streams > 0 &&
      av_get_bits_per_sample(container_->streams[0]->codecpar->codec_id) > 0) {
    return;
  }
  const int status = avformat_find_stream_info(container_.get(), nullptr);
  if (status < 0) throw FileError(file_->name(), damaged + av::message(status));
  accounts_.resize(container_->nb_streams);
}

bool Demuxer::is(const char* formats) const {
  return av::is_among(container_->iformat->name, formats);
}

void Demuxer::open_bytes() {
  const auto read = [](void* opaque, std::uint8_t* buffer, int size) {
    Demuxer& self = *static_cast<Demuxer*>(opaque);
    // The WAV demuxer would wait for 64 kB of a live stream, to see whether they are S/PDIF.
    if (self.reading_header_ && self.file_->is_stream() && self.chunks_.samples.start > 0 &&
        self.position_ >= self.chunks_.samples.start) {
      return AVERROR_EOF;
    }
    const std::int64_t count = self.file_->read(
        self.position_, {reinterpret_cast<char*>(buffer), static_cast<std::size_t>(size)});
    if (count <= 0) return count == 0 ? AVERROR_EOF : AVERROR(errno);
    self.position_ += count;
    return static_cast<int>(count);
  };
  const auto seek = [](void* opaque, std::int64_t offset, int whence) -> std::int64_t {
    Demuxer& self = *static_cast<Demuxer*>(opaque);
    if (whence == AVSEEK_SIZE) return self.file_->size();
    return whence == SEEK_SET && offset >= 0 ? self.position_ = offset : AVERROR(EINVAL);
  };
  constexpr int size = 1 << 16;
  bytes_ =
      av::owned(avio_alloc_context(static_cast<std::uint8_t*>(av::allocated(av_malloc(size))), size,
                                   0, this, read, nullptr, file_->is_stream() ? nullptr : +seek));
}

/// By content alone. The name could make text pass for raw samples.
const AVInputFormat* Demuxer::find_format() {
  if (chunks_.family != Chunks::Family::none) {
    constexpr std::array names{"", "wav", "w64", "aiff", "caf"};
    return av_find_input_format(names[static_cast<std::size_t>(chunks_.family)]);
  }
  if (file_->is_stream()) return av_find_input_format("au");
  const AVInputFormat* format = nullptr;
  const int score = av_probe_input_buffer2(bytes_.get(), &format, "", nullptr, 0, 0);
  // A few frames of MPEG audio look much like chance, so there the extension has a say.
  const bool named = score > 0 && av_match_ext(file_->name().c_str(), format->extensions) != 0;
  if (score <= AVPROBE_SCORE_RETRY && !named) {
    if (file_->peek(0, 3) == "ID3")
      throw FileError(file_->name(), std::string(damaged) + "it has tags, and no audio");
    throw UnknownFormat(file_->name(),
                        "is not in a format that FFmpeg reads, or is samples with no header");
  }
  if (av::is_among(format->name, "hls,dash,concat,imf,sdp,vobsub")) {
    throw NoAudio(file_->name(), "is a playlist, and only the file that is named is read");
  }
  return format;
}

void Demuxer::open_container() {
  const AVInputFormat* const format = find_format();
  AVFormatContext* container = av::allocated(avformat_alloc_context());
  av::isolate(*container);
  container->pb = bytes_.get();
  container->opaque = &complained_;
  container->flags |= AVFMT_FLAG_GENPTS;
  if (av::is_among(format->name, "wav,w64")) container->max_probe_packets = 1;
  av::Options options;
  // FFmpeg searches a WAV file's first packet for every other format, so that one is short.
  options.set("max_size", "1024");
  options.set("ignore_length", chunks_.open_ended ? "1" : "0");
  const int status = avformat_open_input(&container, "", format, options.get());
  if (status < 0) throw FileError(file_->name(), damaged + av::message(status));
  container_.reset(container);
  require_whole_outline(*file_, format->name);
}

/// Before FFmpeg fills the gaps with its own estimates. AVI counts empty chunks, and is no guide.
void Demuxer::note_stated_lengths() {
  bool any = false;
  for (const AVStream* stream : av::streams(*container_)) {
    const bool stated =
        av::is_audio(*stream) && stream->duration > 0 && !chunks_.open_ended && !is("asf,avi");
    accounts_.push_back(
        {stated ? static_cast<double>(stream->duration) * av_q2d(stream->time_base) : 0});
    any = any || stated;
  }
  // ASF gives every stream the length of the whole.
  if (is("asf") && container_->nb_streams > 0) {
    const AVStream& first = *container_->streams[0];
    stated_end_ =
        static_cast<double>(std::max<std::int64_t>(first.duration, 0)) * av_q2d(first.time_base);
  }
  if (!any && container_->duration > 0 && !is("avi"))
    stated_end_ = static_cast<double>(container_->duration) / AV_TIME_BASE;
}

AVPacket* Demuxer::next() {
  av_packet_unref(packet_.get());
  // FFmpeg would take the chunks that follow no samples for samples.
  if (chunks_.samples.id == "data" && chunks_.samples.size == 0 && !chunks_.open_ended)
    return nullptr;
  const int status = av_read_frame(container_.get(), packet_.get());
  if (status >= 0) {
    if (last_byte_ == 0 && !file_->is_stream() && is("wav,w64"))
      av_opt_set_int(container_->priv_data, "max_size", 1 << 16, 0);
    count(*packet_);
    return packet_.get();
  }
  if (bytes_->error < 0)
    throw FileError(file_->name(), "cannot read: " + av::message(bytes_->error));
  if (ends_early()) throw Truncated(file_->name());
  // A page with a bad checksum is skipped, and if it is the first, no length shows that.
  if (is("ogg") && complained_) throw FileError(file_->name(), "is corrupt: a page is damaged");
  if (status != AVERROR_EOF && avio_feof(bytes_.get()) == 0) {
    throw FileError(file_->name(), damaged + av::message(status));
  }
  require_all_read();
  return nullptr;
}

void Demuxer::count(const AVPacket& packet) {
  accounts_.resize(container_->nb_streams);
  const AVStream& stream = *container_->streams[packet.stream_index];
  Account& account = accounts_[packet.stream_index];
  account.duration += packet.duration;
  account.last_is_cut = av::is_audio(stream) && (packet.flags & AV_PKT_FLAG_CORRUPT) != 0;
  if (packet.pts != AV_NOPTS_VALUE) {
    // A piece of a longer Ogg stream keeps its clock, and its stated length may count from zero.
    if (is("ogg") && account.end == 0 && packet.pts > 2048) account.duration += packet.pts;
    // Where Vorbis changes its block size, FFmpeg's durations fall short by up to a long block.
    const auto gap = packet.pts - std::llround(account.end / av_q2d(stream.time_base));
    if (stream.codecpar->codec_id == AV_CODEC_ID_VORBIS && gap > 0 && gap <= 2048)
      account.duration += gap;
    const double ticks = static_cast<double>(packet.pts) + static_cast<double>(packet.duration);
    account.end = std::max(account.end, ticks * av_q2d(stream.time_base));
    end_ = std::max(end_, account.end);
  }
  if (!av::is_cover(stream))
    last_byte_ = std::max(last_byte_, packet.pos) + (packet.pos < 0 ? packet.size : 0);
  if (packet.pos >= 0) last_byte_ = std::max(last_byte_, packet.pos + packet.size);
}

bool Demuxer::ends_early() const {
  if (!chunks_.samples.id.empty()) return chunks_.is_cut(*file_);
  for (const AVStream* stream : av::streams(*container_)) {
    const Account& account = accounts_[stream->index];
    const double tick = av_q2d(stream->time_base);
    // A length may be rounded to milliseconds, and Ogg may count a block or a delay that no
    // packet holds.
    const bool loose = is("ogg") || stream->codecpar->codec_id == AV_CODEC_ID_VORBIS;
    const double slack = (is("mov") ? 2e-3 : tick / 2) + (loose ? 2048 * tick : 0);
    // An edit list may hold a pause, which no packet fills.
    const double found =
        std::max(static_cast<double>(account.duration) * tick, is("mov") ? account.end : 0);
    if (found + slack < account.stated) return true;
    if (account.last_is_cut && !is("au")) return true;
  }
  return end_ + 0.15 < stated_end_;
}

void Demuxer::require_all_read() const {
  // These keep an index, which may be large and may come last.
  if (is("mov,matroska,avi,asf,mxf,nut,rm")) return;
  std::int64_t unread = file_->size() - last_byte_;
  for (const Chunk& chunk : chunks_.others) unread -= static_cast<std::int64_t>(chunk.size);
  for (const AVStream* stream : av::streams(*container_)) unread -= stream->attached_pic.size;
  // What is left is tags and padding, or the last page of an Ogg file. Only the WAV demuxer can be
  // told to read past a stale size.
  const bool is_stale = chunks_.open_ended && !is("wav,w64");
  if (unread > (file_->is_stream() || is_stale ? 4096 : 1 << 17)) {
    throw FileError(file_->name(), "is corrupt: " + std::to_string(unread) +
                                       " bytes follow the end that its header gives");
  }
}

}  // namespace clarica::cli
