#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "files/ffmpeg.hpp"
#include "files/sink.hpp"

namespace clarica::cli {

/// Encodes one track into a stream of a container. Every fault is thrown as a FileError.
class TrackEncoder {
 public:
  /// A bit rate to aim for.
  struct BitRate {
    std::function<std::int64_t()> wanted;  ///< Called only for a lossy codec.
    bool chosen = false;                   ///< By the user, so that no other will do.
  };

  /// Takes the first encoder that can hold the track, and describes `stream` for it. `primed` is
  /// the codec whose delay the samples start with, if there is one.
  TrackEncoder(const std::vector<const AVCodec*>& encoders, const Track& track,
               const BitRate& bit_rate, AVCodecID primed, const AVOutputFormat& format,
               AVStream& stream, fs::path name);

  [[nodiscard]] Sink::Storage storage() const;

  /// `start` is when the track's first sample plays, in seconds.
  void add(std::span<const float> samples, double start);

  /// Ends the track.
  void finish();

  /// The next packet, until the next call; null if it needs more samples, or has ended.
  AVPacket* receive();

 private:
  bool open(const AVCodec& codec, std::int64_t bit_rate, const AVOutputFormat& format);
  bool open_near(const AVCodec& codec, const BitRate& bit_rate, const AVOutputFormat& format);
  bool send();

  Track track_;
  const AVStream* stream_;
  fs::path name_;
  av::Owned<AVCodecContext> encoder_;
  av::Owned<SwrContext> converter_;
  av::Owned<AVFrame> frame_ = av::owned(av_frame_alloc());
  av::Owned<AVPacket> packet_ = av::owned(av_packet_alloc());
  std::vector<float> waiting_;
  std::size_t used_ = 0;
  std::optional<std::int64_t> time_;  // Of the next frame, in samples.
  int lateness_ = 0;                  // Added to every time, in samples.
  std::size_t to_replace_ = 0;        // Frames,
  std::size_t to_append_ = 0;         // as are these zeros.
  bool finished_ = false;
};

}  // namespace clarica::cli
