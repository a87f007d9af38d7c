#include "files/container.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <set>
#include <sstream>
#include <utility>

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

/// The size of the ID3v2 tag that a file starts with, or 0.
off_t id3_tag_size(const Descriptor& file) {
  constexpr off_t header_size = 10;
  const std::string head = bytes_at(file, 0, header_size);
  if (!head.starts_with("ID3")) return 0;
  off_t size = 0;
  for (std::size_t i = 6; i < header_size; ++i) size = size * 128 + byte(head, i);
  return header_size + size;
}

/// Whether a size is one of those that writers put in a header when they cannot know it.
bool is_placeholder_size(std::uint64_t bytes) {
  // sox and arecord write about 2^31, and ffmpeg 2^32 - 1, or 2^63 - 1 where it has the room.
  return (bytes >= 0x7F00'0000U && bytes <= 0x8000'0000U) ||
         (bytes >= 0xFFFF'0000U && bytes <= 0x1'0000'0000U) || bytes >= std::uint64_t{1} << 60U;
}

constexpr const char* truncated = "is truncated: the end of its audio is missing";

/// libsndfile tells of a wrong size only in its log, as "data : 32000 (should be 1200)".
std::string fault_in_log(SNDFILE* sound, const SF_INFO& info) {
  static const std::set<std::string> chunks{"data", "SSND", "BODY", "Data", "riff", "Riff"};
  const bool packed = (info.format & SF_FORMAT_SUBMASK) == SF_FORMAT_PCM_24;
  std::string log(std::size_t{1} << 14U, '\0');
  sf_command(sound, SFC_GET_LOG_INFO, log.data(), static_cast<int>(log.size()));
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string field;
    std::uint64_t stated = 0;
    (words >> field).ignore(80, ':') >> stated;
    if (field == "Block" && packed && stated == std::uint64_t{4} * info.channels) {
      return "has 24-bit samples in four bytes each, which libsndfile would misread";
    }
    std::string should;
    std::string be;
    std::uint64_t present = 0;
    if (words >> should >> be >> present && should == "(should" && chunks.contains(field) &&
        stated > present && !is_placeholder_size(stated)) {
      return truncated;
    }
  }
  return {};
}

/// An Ogg stream is an unbroken run of pages, the last of which is flagged (RFC 3533, section 6).
std::string fault_in_ogg_pages(const Descriptor& file) {
  constexpr unsigned first_page = 2;
  constexpr unsigned last_page = 4;
  constexpr off_t header_size = 27;
  bool ended = false;
  off_t position = id3_tag_size(file);
  while (true) {
    const std::string page = bytes_at(file, position, header_size + 255);
    if (!page.starts_with("OggS")) break;
    if (ended && (byte(page, 5) & first_page) != 0) {
      return "is a chain of Ogg streams, and libsndfile reads only the first; join them with "
             "ffmpeg";
    }
    ended = (byte(page, 5) & last_page) != 0;
    const unsigned segments = byte(page, header_size - 1);
    position += header_size + segments;
    for (unsigned i = 0; i < segments; ++i) position += byte(page, header_size + i);
  }
  if (ended && position <= file.size()) return {};
  return position + header_size < file.size() ? "is corrupt: an Ogg page is damaged" : truncated;
}

}  // namespace

std::string container_fault(SNDFILE* sound, const SF_INFO& info, const Descriptor& file) {
  const bool ogg = (info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_OGG;
  return ogg ? fault_in_ogg_pages(file) : fault_in_log(sound, info);
}

bool outruns_its_header(const SF_INFO& info, const Descriptor& file) {
  if (sample_bytes(info.format) == 0) return false;
  const std::uint64_t bytes =
      static_cast<std::uint64_t>(info.frames) * info.channels * sample_bytes(info.format);
  if (bytes != 0 && !is_placeholder_size(bytes)) return false;
  if (!file.is_regular_file()) return true;
  const std::string head = bytes_at(file, 0, 28);
  const bool wide = head.starts_with("RF64");
  const std::size_t first = wide ? 20 : 4;
  std::uint64_t stated = 0;
  for (std::size_t i = wide ? 8 : 4; i > 0; --i) stated = stated * 256 + byte(head, first + i - 1);
  return (wide || head.starts_with("RIFF")) && std::cmp_greater(file.size() - 8, stated);
}

bool has_guessed_length(const SF_INFO& info, const Descriptor& file) {
  const int codec = info.format & SF_FORMAT_SUBMASK;
  if (codec < SF_FORMAT_MPEG_LAYER_I || codec > SF_FORMAT_MPEG_LAYER_III) return false;
  const std::string frame = bytes_at(file, id3_tag_size(file), 48);
  return frame.find("Xing") == std::string::npos && frame.find("Info") == std::string::npos;
}

}  // namespace clarica::cli
