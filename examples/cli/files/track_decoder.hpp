#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "files/demuxer.hpp"
#include "files/source.hpp"

namespace clarica::cli {

/// Decodes one audio stream to floats that run without a gap. Every fault is thrown as a FileError.
class TrackDecoder {
 public:
  TrackDecoder(const Demuxer& demuxer, const AVStream& stream);

  [[nodiscard]] const Track& track() const { return track_; }

  /// When the first sample plays, in seconds.
  [[nodiscard]] double start() const { return start_.value_or(0); }

  /// Null ends the stream.
  void send(AVPacket* packet);

  /// The next samples, until the next call; empty if it needs another packet.
  std::span<float> receive();

 private:
  [[noreturn]] void refuse(const std::string& cause) const;
  void open_decoder();
  void justify(AVPacket& packet);
  void note_failure(int error);
  void check_frame();
  void follow_clock();
  void convert(const AVFrame* frame);

  const Demuxer* demuxer_;
  const AVStream* stream_;
  Track track_;
  av::Owned<AVCodecContext> decoder_;
  av::Owned<AVFrame> frame_ = av::owned(av_frame_alloc());
  av::Owned<SwrContext> converter_;
  int coded_rate_ = 0;
  int coded_format_ = -1;
  bool padded_24_ = false;
  std::optional<bool> low_justified_;
  std::optional<double> start_;
  std::int64_t position_ = 0;     // In frames at the coded rate.
  std::int64_t silence_due_ = 0;  // Frames for a gap, which come before the samples below.
  std::size_t overlap_ = 0;       // Samples still to be dropped.
  std::vector<float> samples_;
  std::size_t handed_out_ = 0;
  std::size_t held_back_ = 0;  // Samples past the stated end: padding, unless more follow.
  std::vector<float> silence_;
  std::string failure_;  // Of a packet that more audio must not follow.
  bool in_tag_ = false;
};

}  // namespace clarica::cli
