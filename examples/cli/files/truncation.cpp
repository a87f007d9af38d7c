#include "files/truncation.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <set>
#include <sstream>
#include <string>

#include "files/formats.hpp"

namespace clarica::cli {
namespace {

std::string bytes_at(const Descriptor& file, off_t offset, off_t count) {
  std::string bytes(static_cast<std::size_t>(count), '\0');
  const ssize_t got = pread(file.number(), bytes.data(), bytes.size(), offset);
  bytes.resize(static_cast<std::size_t>(std::max<ssize_t>(got, 0)));
  return bytes;
}

unsigned byte(const std::string& bytes, std::size_t index) {
  return index < bytes.size() ? static_cast<unsigned char>(bytes[index]) : 0U;
}

/// Whether a size is one of those that writers put in a header when they cannot know it.
bool is_placeholder_size(std::uint64_t bytes) {
  // sox and arecord write about 2^31, and ffmpeg 2^32 - 1, or 2^63 - 1 where it has the room.
  return (bytes >= 0x7F00'0000U && bytes <= 0x8000'0000U) ||
         (bytes >= 0xFFFF'0000U && bytes <= 0x1'0000'0000U) || bytes >= std::uint64_t{1} << 60U;
}

/// libsndfile tells of a short chunk only in its log, as "data : 32000 (should be 1200)".
bool log_shows_short_data(SNDFILE* sound) {
  static const std::set<std::string> chunks{"data", "SSND", "BODY", "Data", "riff", "Riff"};
  std::string log(std::size_t{1} << 14U, '\0');
  sf_command(sound, SFC_GET_LOG_INFO, log.data(), static_cast<int>(log.size()));
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string chunk;
    std::string should;
    std::string be;
    std::uint64_t declared = 0;
    std::uint64_t present = 0;
    (words >> chunk).ignore(80, ':') >> declared >> should >> be >> present;
    if (words && chunks.contains(chunk) && should == "(should" && declared > present &&
        !is_placeholder_size(declared)) {
      return true;
    }
  }
  return false;
}

/// A whole Ogg stream ends with a whole page that is flagged as its last (RFC 3533, section 6).
bool lacks_last_ogg_page(const Descriptor& file) {
  const off_t count = std::min<off_t>(file.size(), 1 << 17);
  const std::string tail = bytes_at(file, file.size() - count, count);
  const std::size_t page = tail.rfind(std::string("OggS\0", 5));
  if (page == std::string::npos) return true;
  const std::size_t segments = byte(tail, page + 26);
  std::size_t end = page + 27 + segments;
  for (std::size_t i = 0; i < segments; ++i) end += byte(tail, page + 27 + i);
  return end > tail.size() || (byte(tail, page + 5) & 4U) == 0;
}

/// An MP3 states its length only in a Xing or Info frame, which follows any ID3v2 tag.
bool has_mp3_length_frame(const Descriptor& file) {
  const std::string head = bytes_at(file, 0, 10);
  off_t start = 0;
  if (head.starts_with("ID3")) {
    for (std::size_t i = 6; i < 10; ++i) start = start * 128 + byte(head, i);
    start += 10;
  }
  const std::string frame = bytes_at(file, start, 48);
  return frame.find("Xing") != std::string::npos || frame.find("Info") != std::string::npos;
}

}  // namespace

bool lacks_its_end(SNDFILE* sound, const SF_INFO& info, const Descriptor& file) {
  const bool ogg = (info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_OGG;
  return ogg ? lacks_last_ogg_page(file) : log_shows_short_data(sound);
}

bool outruns_its_header(const SF_INFO& info, const Descriptor& file) {
  if (sample_bytes(info.format) == 0) return false;
  const std::uint64_t bytes =
      static_cast<std::uint64_t>(info.frames) * info.channels * sample_bytes(info.format);
  if (bytes != 0 && !is_placeholder_size(bytes)) return false;
  if (!file.is_regular_file()) return true;
  const std::string head = bytes_at(file, 0, 8);
  off_t stated = 0;
  for (std::size_t i = 7; i >= 4; --i) stated = stated * 256 + byte(head, i);
  return head.starts_with("RIFF") && file.size() > stated + 8;
}

bool has_exact_length(const SF_INFO& info, const Descriptor& file) {
  if (info.frames >= sf_count_t{1} << 48U || outruns_its_header(info, file)) return false;
  if ((info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_MPEG) return has_mp3_length_frame(file);
  return file.is_regular_file() || sample_bytes(info.format) > 0;
}

}  // namespace clarica::cli
