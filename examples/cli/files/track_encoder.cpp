#include "files/track_encoder.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "files/formats.hpp"

namespace clarica::cli {
namespace {

bool is_lossy(AVCodecID id) {
  return (avcodec_descriptor_get(id)->props & AV_CODEC_PROP_LOSSLESS) == 0 &&
         av_get_exact_bits_per_sample(id) == 0;
}

/// Floats for a lossy codec; for any other, the narrowest format that holds the samples.
AVSampleFormat sample_format_for(const AVCodec& codec, Encoding encoding) {
  const auto misfit = [&](AVSampleFormat format) {
    const AVSampleFormat packed = av_get_packed_sample_fmt(format);
    const bool floats = packed == AV_SAMPLE_FMT_FLT || packed == AV_SAMPLE_FMT_DBL;
    const int spare = 8 * av_get_bytes_per_sample(format) - encoding.bits;
    const bool wants_floats = is_lossy(codec.id) || encoding.kind == Encoding::Kind::floating;
    return (floats == wants_floats ? 0 : 1000) + (spare >= 0 ? spare : 100 - spare);
  };
  AVSampleFormat best = codec.sample_fmts[0];
  for (const AVSampleFormat* format = codec.sample_fmts; *format != AV_SAMPLE_FMT_NONE; ++format) {
    if (misfit(*format) < misfit(best)) best = *format;
  }
  return best;
}

}  // namespace

TrackEncoder::TrackEncoder(const std::vector<const AVCodec*>& encoders, const Track& track,
                           const BitRate& bit_rate, AVCodecID primed, const AVOutputFormat& format,
                           AVStream& stream, fs::path name)
    : track_(track), stream_(&stream), name_(std::move(name)) {
  if (encoders.empty())
    throw FileError(name_, "FFmpeg has no encoder for its format; use .wav or .flac");
  if (!std::ranges::any_of(
          encoders, [&](const AVCodec* codec) { return open_near(*codec, bit_rate, format); })) {
    throw FileError(
        name_, "its format cannot hold " + std::to_string(track.channels) + " channel(s)" +
                   (track.channels > 2 && track.speakers != 0 ? " in this layout" : "") + " at " +
                   std::to_string(track.sample_rate) + " Hz" +
                   (bit_rate.chosen ? " and this bit rate" : "") + "; .wav and .flac can");
  }
  if (bit_rate.chosen && !is_lossy(encoder_->codec_id)) {
    throw FileError(name_, "is not lossy, so --bitrate does not apply");
  }
  converter_ = av::converter(encoder_->ch_layout.nb_channels, AV_SAMPLE_FMT_FLT, track.sample_rate,
                             encoder_->sample_fmt, track.sample_rate);
  if (!converter_ || avcodec_parameters_from_context(stream.codecpar, encoder_.get()) < 0)
    throw std::bad_alloc();
  stream.time_base = encoder_->time_base;
  // Matroska states Opus's delay at 48 kHz. Its readers take that off the times, and before FFmpeg
  // 6 its writer did not add it.
  if (encoder_->codec_id == AV_CODEC_ID_OPUS && av::is_among(format.name, "matroska,webm")) {
    stream.codecpar->initial_padding = encoder_->initial_padding * 48000 / track.sample_rate;
    if (LIBAVFORMAT_VERSION_MAJOR < 60) lateness_ = encoder_->initial_padding;
  }
  // Where an encoder's delay is played, the input starts with that of its own encoder. The new one
  // takes its place, or the audio would be later with each pass.
  if (primed == encoder_->codec_id && plays_delay(format.name, primed))
    to_replace_ = encoder_->initial_padding;
  // An encoder that cannot be drained would keep the end of the audio.
  if (to_replace_ == 0 && (encoder_->codec->capabilities & AV_CODEC_CAP_DELAY) == 0)
    to_append_ = encoder_->initial_padding;
}

void TrackEncoder::finish() {
  waiting_.resize(waiting_.size() + std::exchange(to_append_, 0) * track_.channels);
  finished_ = true;
}

/// Encoders take only some rates, and do not say which.
bool TrackEncoder::open_near(const AVCodec& codec, const BitRate& bit_rate,
                             const AVOutputFormat& format) {
  if (!is_lossy(codec.id)) return open(codec, 0, format);
  const auto wanted = static_cast<double>(bit_rate.wanted());
  for (int step = 0; step < (bit_rate.chosen ? 1 : 40); ++step) {
    const int distance = step % 2 == 1 ? (step + 1) / 2 : -step / 2;
    if (open(codec, std::llround(wanted * std::pow(1.15, distance)), format)) return true;
  }
  return !bit_rate.chosen && open(codec, -1, format);
}

/// A negative bit rate leaves the encoder's own.
bool TrackEncoder::open(const AVCodec& codec, std::int64_t bit_rate, const AVOutputFormat& format) {
  const std::optional<std::uint64_t> speakers = speakers_for(codec, track_);
  if (!speakers) return false;
  encoder_ = av::owned(avcodec_alloc_context3(&codec));
  encoder_->ch_layout.nb_channels = static_cast<int>(track_.channels);
  if (*speakers != 0) av_channel_layout_from_mask(&encoder_->ch_layout, *speakers);
  encoder_->sample_rate = track_.sample_rate;
  encoder_->time_base = {1, track_.sample_rate};
  encoder_->sample_fmt = sample_format_for(codec, track_.encoding);
  if (bit_rate >= 0) encoder_->bit_rate = bit_rate;
  if (av::is_among(codec.name, "flac,alac") && av_get_bytes_per_sample(encoder_->sample_fmt) > 2) {
    encoder_->bits_per_raw_sample = 24;
  }
  encoder_->flags |= AV_CODEC_FLAG_BITEXACT;
  if ((format.flags & AVFMT_GLOBALHEADER) != 0) encoder_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  // Left free, Opus and Vorbis spend far less on quiet audio than they are given.
  av::Options options;
  options.set("vbr", "constrained");
  return avcodec_open2(encoder_.get(), &codec, options.get()) >= 0;
}

Sink::Storage TrackEncoder::storage() const {
  using enum Encoding::Kind;
  const AVSampleFormat format = av_get_packed_sample_fmt(encoder_->sample_fmt);
  const int width = 8 * av_get_bytes_per_sample(format);
  const std::size_t padding =
      is_lossy(encoder_->codec_id)
          ? 2 * std::max(encoder_->frame_size, 1024) + encoder_->initial_padding
          : 0;
  if (format == AV_SAMPLE_FMT_FLT || format == AV_SAMPLE_FMT_DBL)
    return {{floating, width}, padding};
  const bool has_24 =
      encoder_->bits_per_raw_sample == 24 || av_get_exact_bits_per_sample(encoder_->codec_id) == 24;
  return {{integer, has_24 ? 24 : std::min(width, 32)}, padding};
}

void TrackEncoder::add(std::span<const float> samples, double start) {
  if (!time_) time_ = std::llround(start * track_.sample_rate) + lateness_;
  waiting_.erase(waiting_.begin(),
                 waiting_.begin() + static_cast<std::ptrdiff_t>(std::exchange(used_, 0)));
  const std::size_t replaced = std::min(to_replace_, samples.size() / track_.channels);
  to_replace_ -= replaced;
  *time_ += static_cast<std::int64_t>(replaced);
  samples = samples.subspan(replaced * track_.channels);
  waiting_.insert(waiting_.end(), samples.begin(), samples.end());
}

/// Returns whether there was anything to send.
bool TrackEncoder::send() {
  const auto held = static_cast<int>((waiting_.size() - used_) / track_.channels);
  if (held == 0 && finished_) return avcodec_send_frame(encoder_.get(), nullptr) >= 0;
  if (held == 0 || (held < encoder_->frame_size && !finished_)) return false;
  av_frame_unref(frame_.get());
  frame_->nb_samples = encoder_->frame_size > 0 ? std::min(held, encoder_->frame_size) : held;
  frame_->format = encoder_->sample_fmt;
  frame_->sample_rate = track_.sample_rate;
  frame_->pts = time_.value_or(0);
  const auto* in = reinterpret_cast<const std::uint8_t*>(&waiting_[used_]);
  int status = av_channel_layout_copy(&frame_->ch_layout, &encoder_->ch_layout);
  if (status >= 0) status = av_frame_get_buffer(frame_.get(), 0);
  if (status >= 0) {
    status = swr_convert(converter_.get(), frame_->extended_data, frame_->nb_samples, &in,
                         frame_->nb_samples);
  }
  if (status >= 0) status = avcodec_send_frame(encoder_.get(), frame_.get());
  if (status < 0) throw FileError(name_, "cannot encode: " + av::message(status));
  used_ += frame_->nb_samples * track_.channels;
  time_ = frame_->pts + frame_->nb_samples;
  return true;
}

AVPacket* TrackEncoder::receive() {
  int status = 0;
  do {
    status = avcodec_receive_packet(encoder_.get(), packet_.get());
  } while (status == AVERROR(EAGAIN) && send());
  if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return nullptr;
  if (status < 0) throw FileError(name_, "cannot encode: " + av::message(status));
  packet_->stream_index = stream_->index;
  av_packet_rescale_ts(packet_.get(), encoder_->time_base, stream_->time_base);
  return packet_.get();
}

}  // namespace clarica::cli
