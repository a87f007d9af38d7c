#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "files/chunks.hpp"
#include "files/ffmpeg.hpp"

namespace clarica::cli {

/// The packets of one file, held to account: at the end they must add up to all that the file says
/// it has, and leave none of it unread. Every fault is thrown as a FileError.
class Demuxer {
 public:
  explicit Demuxer(std::shared_ptr<InputFile> file);
  Demuxer(const Demuxer&) = delete;
  Demuxer& operator=(const Demuxer&) = delete;
  ~Demuxer() = default;

  /// The next packet, until the next call; null at the end.
  AVPacket* next();

  [[nodiscard]] const AVFormatContext& container() const { return *container_; }
  [[nodiscard]] const std::shared_ptr<InputFile>& file() const { return file_; }
  [[nodiscard]] const Chunks& chunks() const { return chunks_; }

  /// Whether the format is in a list such as "wav,mov".
  [[nodiscard]] bool is(const char* formats) const;

  /// A stream's length by the file's own word, in seconds; 0 if it gives none.
  [[nodiscard]] double stated_seconds(int stream) const { return accounts_[stream].stated; }

 private:
  struct Account {
    double stated = 0;
    std::int64_t duration = 0;  // Of its packets, in its own time base.
    double end = 0;             // Of its last packet, in seconds.
    bool last_is_cut = false;
  };

  void open_bytes();
  [[nodiscard]] const AVInputFormat* find_format();
  void open_container();
  void note_stated_lengths();
  void count(const AVPacket& packet);
  [[nodiscard]] bool ends_early() const;
  void require_all_read() const;

  std::shared_ptr<InputFile> file_;
  Chunks chunks_;
  std::int64_t position_ = 0;
  bool reading_header_ = true;
  bool complained_ = false;  // Whether FFmpeg logged an error.
  av::Owned<AVIOContext> bytes_;
  av::Owned<AVFormatContext> container_;
  av::Owned<AVPacket> packet_ = av::owned(av_packet_alloc());
  std::vector<Account> accounts_;
  double stated_end_ = 0;  // Of the whole, where no stream states its own.
  double end_ = 0;
  std::int64_t last_byte_ = 0;
};

}  // namespace clarica::cli
