#include "files/track_decoder.hpp"

extern "C" {
#include <libavutil/intreadwrite.h>
}

#include <algorithm>
#include <clarica/options.hpp>
#include <cmath>
#include <string>
#include <utility>

namespace clarica::cli {
namespace {

Encoding encoding_of(const AVCodecContext& codec) {
  using enum Encoding::Kind;
  const AVCodecID id = codec.codec_id;
  if (id == AV_CODEC_ID_PCM_ALAW || id == AV_CODEC_ID_PCM_MULAW) return {integer, 16};
  const AVCodecDescriptor* const descriptor = avcodec_descriptor_get(id);
  if ((descriptor->props & AV_CODEC_PROP_LOSSLESS) == 0 || id == AV_CODEC_ID_DTS)
    return {lossy, 16};
  const AVSampleFormat format = av_get_packed_sample_fmt(codec.sample_fmt);
  const int width = 8 * av_get_bytes_per_sample(format);
  if (format == AV_SAMPLE_FMT_FLT || format == AV_SAMPLE_FMT_DBL) return {floating, width};
  return {integer,
          std::clamp(codec.bits_per_raw_sample > 0 ? codec.bits_per_raw_sample : width, 8, 32)};
}

/// Opus always decodes at 48 kHz, and its header has the rate that it was made from (RFC 7845).
int original_rate(const AVCodecParameters& codec, int decoded_rate) {
  if (codec.codec_id != AV_CODEC_ID_OPUS || codec.extradata_size < 16) return decoded_rate;
  const std::uint32_t rate = AV_RL32(codec.extradata + 12);
  return rate == 8000 || rate == 12000 || rate == 16000 || rate == 24000 ? static_cast<int>(rate)
                                                                         : decoded_rate;
}

}  // namespace

TrackDecoder::TrackDecoder(const Demuxer& demuxer, const AVStream& stream)
    : demuxer_(&demuxer), stream_(&stream) {
  open_decoder();
  const AVCodecParameters& codec = *stream.codecpar;
  coded_rate_ = codec.sample_rate;
  track_ = {
      .sample_rate = original_rate(codec, coded_rate_),
      .channels = static_cast<std::size_t>(codec.ch_layout.nb_channels),
      .speakers = codec.ch_layout.order == AV_CHANNEL_ORDER_NATIVE ? codec.ch_layout.u.mask : 0,
      .encoding = padded_24_ ? Encoding{.bits = 24} : encoding_of(*decoder_),
      .stream = stream.index};
  double seconds = demuxer.stated_seconds(stream.index);
  const Chunks& chunks = demuxer.chunks();
  const int frame_bytes =
      av_get_exact_bits_per_sample(decoder_->codec_id) / 8 * codec.ch_layout.nb_channels;
  if (chunks.family == Chunks::Family::wav && frame_bytes > 0 &&
      !(chunks.open_ended && demuxer.file()->is_stream())) {
    const std::uint64_t bytes =
        chunks.open_ended ? demuxer.file()->size() - chunks.samples.start : chunks.samples.size;
    track_.frames = bytes / frame_bytes;
    track_.exact_length = true;
    return;
  }
  track_.exact_length = seconds > 0 && demuxer.is("flac");
  if (seconds == 0 && demuxer.container().duration > 0) {
    seconds = static_cast<double>(demuxer.container().duration) / AV_TIME_BASE;
  }
  if (seconds > 0 && seconds < 1e9) track_.frames = std::llround(seconds * track_.sample_rate);
}

void TrackDecoder::refuse(const std::string& cause) const {
  throw FileError(demuxer_->file()->name(), cause);
}

void TrackDecoder::open_decoder() {
  const AVCodecParameters& parameters = *stream_->codecpar;
  // FFmpeg takes 24 bits in four bytes for one editor's floats.
  padded_24_ = parameters.codec_id == AV_CODEC_ID_PCM_F24LE;
  const AVCodec* const codec =
      avcodec_find_decoder(padded_24_ ? AV_CODEC_ID_PCM_S32LE : parameters.codec_id);
  if (codec == nullptr) {
    const std::string index = std::to_string(stream_->index);
    refuse("has a sample depth or a codec that FFmpeg does not decode" +
           (demuxer_->container().nb_streams == 1
                ? ""
                : ", in stream " + index + "; leave that out with ffmpeg -map 0 -map -0:" + index +
                      " -c copy"));
  }
  const int channels = parameters.ch_layout.nb_channels;
  if (parameters.sample_rate <= 0 || channels <= 0)
    refuse("is truncated or corrupt: it has no audio that can be decoded");
  if (channels > max_channels)
    refuse("channels must be from 1 to 64, not " + std::to_string(channels));
  decoder_ = av::owned(avcodec_alloc_context3(codec));
  int status = avcodec_parameters_to_context(decoder_.get(), &parameters);
  decoder_->codec_id = codec->id;
  decoder_->pkt_timebase = stream_->time_base;
  if (codec->id == AV_CODEC_ID_FLAC) decoder_->err_recognition = AV_EF_CRCCHECK | AV_EF_EXPLODE;
  if (status >= 0) status = avcodec_open2(decoder_.get(), codec, nullptr);
  if (status < 0) refuse("is truncated or corrupt: " + av::message(status));
}

/// The 24 bits lie at the top of their word by the specification, and at the bottom as ALSA has
/// them. The first packet that is not silent tells which.
void TrackDecoder::justify(AVPacket& packet) {
  if (av_packet_make_writable(&packet) < 0) throw std::bad_alloc();
  bool low_used = false;
  bool top_used = false;
  for (int i = 0; i + 4 <= packet.size; i += 4) {
    low_used = low_used || packet.data[i] != 0;
    top_used = top_used || (packet.data[i + 3] != 0 && packet.data[i + 3] != 0xFF);
  }
  if (!low_justified_ && (low_used || top_used)) low_justified_ = !top_used;
  if (!low_justified_.value_or(false)) return;
  if (top_used) refuse("is corrupt: its samples have more than the 24 bits that it states");
  for (int i = 0; i + 4 <= packet.size; i += 4)
    AV_WL32(packet.data + i, AV_RL32(packet.data + i) << 8U);
}

void TrackDecoder::send(AVPacket* packet) {
  if (packet != nullptr) {
    // A pad byte, or a crash, can leave part of a frame at the end.
    const int frame_bytes =
        av_get_exact_bits_per_sample(decoder_->codec_id) / 8 * static_cast<int>(track_.channels);
    if (frame_bytes > 0) packet->size -= packet->size % frame_bytes;
    // Some taggers end a FLAC file with an ID3v1 tag, which stays in its last packet.
    if (demuxer_->is("flac") && packet->size >= 128 &&
        packet->pos + packet->size == demuxer_->file()->size() &&
        demuxer_->file()->peek(demuxer_->file()->size() - 128, 3) == "TAG") {
      packet->size -= 128;
    }
    if (packet->size == 0) return;  // It would end the stream.
    if (padded_24_) justify(*packet);
    const std::string_view bytes(reinterpret_cast<const char*>(packet->data), packet->size);
    // Joined MP3 files have tags in their middle.
    in_tag_ = in_tag_ || (demuxer_->is("mp3,aac") &&
                          (bytes.starts_with("ID3") || bytes.starts_with("TAG") ||
                           bytes.starts_with("APET") || bytes.starts_with("LYRICS")));
  }
  const int status = avcodec_send_packet(decoder_.get(), packet);
  if (status < 0) note_failure(status);
}

/// A stream that was cut from a longer one may start and end with part of a packet. Any other that
/// fails is lost audio.
void TrackDecoder::note_failure(int error) {
  if (in_tag_ || (position_ == 0 && track_.encoding.kind == Encoding::Kind::lossy)) return;
  const std::string cause = "is truncated or corrupt: its audio cannot be decoded at " +
                            std::to_string(position_ / coded_rate_) + " s (" + av::message(error) +
                            ")";
  if (!failure_.empty() || track_.exact_length) refuse(cause);
  failure_ = cause;
}

void TrackDecoder::check_frame() {
  if (!failure_.empty()) refuse(failure_);
  in_tag_ = false;
  if (frame_->sample_rate != coded_rate_ ||
      std::cmp_not_equal(frame_->ch_layout.nb_channels, track_.channels)) {
    refuse("changes its sample rate or its channels at " + std::to_string(position_ / coded_rate_) +
           " s; split it there, or convert it with ffmpeg");
  }
  if (frame_->format == std::exchange(coded_format_, frame_->format)) return;
  converter_ =
      av::converter(frame_->ch_layout.nb_channels, static_cast<AVSampleFormat>(frame_->format),
                    coded_rate_, AV_SAMPLE_FMT_FLT, track_.sample_rate);
  if (!converter_) refuse("has samples that FFmpeg cannot convert");
}

/// Where a container times its packets, a gap between them is silence that must stay. Beside a
/// picture, what a packet overlaps of the last is not played, or the sound would fall behind.
void TrackDecoder::follow_clock() {
  const std::int64_t stamp = frame_->best_effort_timestamp;
  const double time =
      stamp == AV_NOPTS_VALUE ? start() : static_cast<double>(stamp) * av_q2d(stream_->time_base);
  if (!start_) start_ = time;
  if (stamp == AV_NOPTS_VALUE || !demuxer_->is("mov,matroska,mpegts,mpeg,flv,asf,nut,avi")) return;
  const double gap = time - *start_ - static_cast<double>(position_) / coded_rate_;
  // Vorbis has blocks of two sizes, and its timestamps waver by that much.
  const double slack =
      (decoder_->codec_id == AV_CODEC_ID_VORBIS ? 1100.0 / coded_rate_ : 0) + 0.015;
  if (std::abs(gap) < slack) return;
  const bool has_picture =
      std::ranges::any_of(av::streams(demuxer_->container()), [](const AVStream* s) {
        return s->codecpar->codec_type == AVMEDIA_TYPE_VIDEO && !av::is_cover(*s);
      });
  if (gap > 3600 || (gap < -0.2 && has_picture)) {
    refuse("its clock jumps at " + std::to_string(position_ / coded_rate_) +
           " s; mend it with ffmpeg -af aresample=async=1");
  }
  if (gap < 0 && !has_picture) return;
  position_ += std::llround(gap * coded_rate_);
  const auto frames = static_cast<std::int64_t>(std::llround(gap * track_.sample_rate));
  silence_due_ = std::max<std::int64_t>(frames, 0);
  overlap_ += (silence_due_ - frames) * track_.channels;
}

/// Appends a frame's samples, or for null those that the converter still has.
void TrackDecoder::convert(const AVFrame* frame) {
  const int count = frame != nullptr ? frame->nb_samples : 0;
  const int room = swr_get_out_samples(converter_.get(), count);
  const std::size_t held = samples_.size();
  samples_.resize(held + (room + 1) * track_.channels);
  auto* out = reinterpret_cast<std::uint8_t*>(&samples_[held]);
  const int made = swr_convert(
      converter_.get(), &out, room,
      frame != nullptr ? const_cast<const std::uint8_t**>(frame->extended_data) : nullptr, count);
  if (made < 0) refuse("has samples that FFmpeg cannot convert");
  samples_.resize(held + made * track_.channels);
  const std::size_t dropped = std::min(overlap_, made * track_.channels);
  const auto first = samples_.begin() + static_cast<std::ptrdiff_t>(held);
  samples_.erase(first, first + static_cast<std::ptrdiff_t>(dropped));
  overlap_ -= dropped;
}

std::span<float> TrackDecoder::receive() {
  samples_.erase(samples_.begin(),
                 samples_.begin() + static_cast<std::ptrdiff_t>(std::exchange(handed_out_, 0)));
  while (silence_due_ == 0 && samples_.size() == held_back_) {
    const int status = avcodec_receive_frame(decoder_.get(), frame_.get());
    if (status == AVERROR(EAGAIN)) return {};
    if (status == AVERROR_EOF) {
      if (track_.exact_length && std::cmp_not_equal(position_, track_.frames.value_or(0))) {
        refuse("is truncated or corrupt: it states " + std::to_string(track_.frames.value_or(0)) +
               " samples, and has " + std::to_string(position_));
      }
      if (position_ == 0 && stream_->nb_frames > 2)
        refuse("is truncated or corrupt: none of its audio can be decoded");
      if (!converter_ || coded_rate_ == track_.sample_rate) return {};
      convert(nullptr);
      converter_.reset();
    } else if (status < 0) {
      note_failure(status);
    } else {
      check_frame();
      follow_clock();
      convert(frame_.get());
      // A block codec fills its last block, and these containers say where the audio ends.
      const std::int64_t end = std::llround(demuxer_->stated_seconds(stream_->index) * coded_rate_);
      const bool pads = track_.encoding.kind == Encoding::Kind::lossy && demuxer_->is("mov,wav") &&
                        coded_rate_ == track_.sample_rate && position_ < end;
      position_ += frame_->nb_samples;
      held_back_ = pads ? std::max<std::int64_t>(position_ - end, 0) * track_.channels : 0;
      held_back_ = std::min(held_back_, samples_.size());
    }
  }
  if (silence_due_ > 0) {
    const std::int64_t frames = std::min<std::int64_t>(silence_due_, 4096);
    silence_due_ -= frames;
    silence_.assign(frames * track_.channels, 0);
    return silence_;
  }
  handed_out_ = samples_.size() - held_back_;
  return std::span(samples_).first(handed_out_);
}

}  // namespace clarica::cli
