#include "files/outline.hpp"

extern "C" {
#include <libavutil/intreadwrite.h>
}

#include <algorithm>
#include <string>
#include <utility>

#include "files/ffmpeg.hpp"
#include "files/source.hpp"

namespace clarica::cli {
namespace {

/// Ogg states the length of each page alone (RFC 3533, section 6). The flag on the last is no
/// guide, since recorders and segmenters leave it out.
bool ends_with_whole_page(InputFile& file) {
  constexpr std::int64_t longest_page = 65307;
  const std::string tail =
      file.peek(std::max<std::int64_t>(file.size() - 2 * longest_page, 0), 2 * longest_page);
  const std::size_t page = tail.rfind(std::string_view("OggS\0", 5));
  const auto byte = [&](std::size_t i) -> std::size_t {
    return page + i < tail.size() ? static_cast<unsigned char>(tail[page + i]) : 0;
  };
  if (page == std::string::npos) return false;
  std::size_t size = 27 + byte(26);
  for (std::size_t i = 0; i < byte(26); ++i) size += byte(27 + i);
  return page + size <= tail.size();
}

/// ASF's file properties hold its size, unless it was broadcast. FFmpeg only drops the duration.
bool is_cut_asf(InputFile& file) {
  const std::string head = file.peek(0, 1U << 20U);
  const std::size_t at = head.find("\xA1\xDC\xAB\x8C\x47\xA9\xCF\x11");
  if (at == std::string::npos || at + 92 > head.size()) return false;
  return (AV_RL32(&head[at + 88]) & 1U) == 0 &&
         std::cmp_greater(AV_RL64(&head[at + 40]), file.size());
}

/// FFmpeg passes over the index of a second MP4 file, and so over its audio.
bool is_joined_mp4(InputFile& file) {
  int indexes = 0;
  for (std::uint64_t at = 0; std::cmp_less(at, file.size());) {
    const std::string box = file.peek(static_cast<std::int64_t>(at), 16);
    if (box.size() < 16) break;
    const std::uint64_t size = AV_RB32(box.data()) == 1 ? AV_RB64(&box[8]) : AV_RB32(box.data());
    if (size < 8 || std::cmp_greater(size, file.size())) break;
    indexes += box.substr(4, 4) == "moov" ? 1 : 0;
    at += size;
  }
  return indexes > 1;
}

/// AVI is one or more RIFF chunks. A writer to a pipe leaves the largest size.
bool is_cut_avi(InputFile& file) {
  std::int64_t at = 0;
  for (std::string head = file.peek(0, 8); head.size() == 8 && head.starts_with("RIFF");
       head = file.peek(at, 8)) {
    if (AV_RL32(&head[4]) == 0xFFFF'FFFFU) return false;
    at += 8 + std::int64_t{AV_RL32(&head[4])};
  }
  return at > file.size();
}

}  // namespace

void require_whole_outline(InputFile& file, const char* format) {
  const auto is = [=](const char* name) { return av::is_among(format, name); };
  if ((is("ogg") && !ends_with_whole_page(file)) || (is("asf") && is_cut_asf(file)) ||
      (is("avi") && is_cut_avi(file))) {
    throw Truncated(file.name());
  }
  if (is("mov") && is_joined_mp4(file)) throw Joined(file.name());
}

}  // namespace clarica::cli
