#include "files/wav_stream.hpp"

#include "files/formats.hpp"

namespace clarica::cli {
namespace {

std::string little_endian(std::uint64_t value, int bytes) {
  std::string text;
  for (int i = 0; i < bytes; ++i, value >>= 8U) text += static_cast<char>(value & 0xFFU);
  return text;
}

unsigned wave_format_tag(int format) {
  switch (format & SF_FORMAT_SUBMASK) {
    case SF_FORMAT_FLOAT:
    case SF_FORMAT_DOUBLE:
      return 3;
    case SF_FORMAT_ALAW:
      return 6;
    case SF_FORMAT_ULAW:
      return 7;
    default:
      return 1;
  }
}

}  // namespace

std::string wav_stream_header(const SF_INFO& info, std::optional<std::uint64_t> bytes) {
  constexpr std::uint64_t unknown = 0xFFFF'FFFFU;
  const unsigned tag = wave_format_tag(info.format);
  const std::uint64_t width = sample_bytes(info.format);
  const std::uint64_t frame = width * info.channels;
  std::string format = little_endian(tag, 2) + little_endian(info.channels, 2);
  format += little_endian(info.samplerate, 4) + little_endian(frame * info.samplerate, 4);
  format += little_endian(frame, 2) + little_endian(8 * width, 2);
  if (tag != 1) format += little_endian(0, 2);  // The size of an extension, which PCM lacks.

  const std::uint64_t data = bytes && *bytes <= max_wav_bytes ? *bytes : unknown;
  const std::uint64_t riff = data == unknown ? unknown : 20 + format.size() + data + data % 2;
  std::string header = "RIFF";
  header += little_endian(riff, 4) + "WAVEfmt " + little_endian(format.size(), 4) + format;
  return header + "data" + little_endian(data, 4);
}

}  // namespace clarica::cli
