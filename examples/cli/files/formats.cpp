#include "files/formats.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <vector>

namespace clarica::cli {
namespace {

struct Encoding {
  int code;
  int bits;   // 0 for floating point.
  int bytes;  // 0 for blocks.
};

/// The encodings that keep a signal's exact length. ADPCM and GSM pad it to whole blocks.
constexpr auto encodings = std::to_array<Encoding>({{SF_FORMAT_PCM_U8, 8, 1},
                                                    {SF_FORMAT_PCM_S8, 8, 1},
                                                    {SF_FORMAT_PCM_16, 16, 2},
                                                    {SF_FORMAT_PCM_24, 24, 3},
                                                    {SF_FORMAT_PCM_32, 32, 4},
                                                    {SF_FORMAT_FLOAT, 0, 4},
                                                    {SF_FORMAT_DOUBLE, 0, 8},
                                                    {SF_FORMAT_ULAW, 16, 1},
                                                    {SF_FORMAT_ALAW, 16, 1},
                                                    {SF_FORMAT_ALAC_16, 16, 0},
                                                    {SF_FORMAT_ALAC_20, 20, 0},
                                                    {SF_FORMAT_ALAC_24, 24, 0},
                                                    {SF_FORMAT_ALAC_32, 32, 0},
                                                    {SF_FORMAT_DPCM_16, 16, 0},
                                                    {SF_FORMAT_VORBIS, 0, 0},
                                                    {SF_FORMAT_OPUS, 0, 0},
                                                    {SF_FORMAT_MPEG_LAYER_III, 0, 0}});

Encoding encoding_of(int format) {
  for (const Encoding& encoding : encodings) {
    if (encoding.code == (format & SF_FORMAT_SUBMASK)) return encoding;
  }
  return {SF_FORMAT_PCM_16, 16, 0};
}

/// Encodings for a copy, best first.
std::vector<int> preferences(int source, int container) {
  const Encoding own = encoding_of(source);
  std::vector<int> codes;
  // libsndfile claims MP3 within WAV, but only reads it.
  if (own.code != SF_FORMAT_MPEG_LAYER_III) codes.push_back(own.code);
  if (own.bits == 8) codes.insert(codes.end(), {SF_FORMAT_PCM_S8, SF_FORMAT_PCM_U8});
  if (own.bits > 24) codes.push_back(SF_FORMAT_PCM_32);
  if (own.code == SF_FORMAT_DOUBLE) codes.push_back(SF_FORMAT_FLOAT);
  if (own.bits > 16 || own.bytes > 2) codes.push_back(SF_FORMAT_PCM_24);
  codes.insert(codes.end(), {SF_FORMAT_PCM_16, SF_FORMAT_VORBIS});
  if (container == SF_FORMAT_MPEG) codes.push_back(SF_FORMAT_MPEG_LAYER_III);
  return codes;
}

}  // namespace

std::mutex& sound_opening_mutex() {
  static std::mutex mutex;
  return mutex;
}

std::string extension_of(const fs::path& path) {
  std::string text = path.extension().string().erase(0, 1);
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

std::optional<int> format_for_extension(const fs::path& path) {
  static const std::map<std::string, int> formats{
      {"wav", SF_FORMAT_WAV},   {"wave", SF_FORMAT_WAV},
      {"bwf", SF_FORMAT_WAV},   {"rf64", SF_FORMAT_RF64},
      {"w64", SF_FORMAT_W64},   {"flac", SF_FORMAT_FLAC},
      {"ogg", SF_FORMAT_OGG},   {"opus", SF_FORMAT_OGG | SF_FORMAT_OPUS},
      {"oga", SF_FORMAT_OGG},   {"mp3", SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III},
      {"aif", SF_FORMAT_AIFF},  {"aiff", SF_FORMAT_AIFF},
      {"aifc", SF_FORMAT_AIFF}, {"caf", SF_FORMAT_CAF},
      {"au", SF_FORMAT_AU},     {"snd", SF_FORMAT_AU},
      {"sph", SF_FORMAT_NIST},  {"nist", SF_FORMAT_NIST},
      {"voc", SF_FORMAT_VOC}};
  const auto found = formats.find(extension_of(path));
  return found == formats.end() ? std::nullopt : std::optional(found->second);
}

int output_format(int wanted, const SF_INFO& source) {
  if ((wanted & SF_FORMAT_SUBMASK) != 0) return wanted;
  // One channel asks only about the encoding; opening the file judges the rest.
  SF_INFO trial{};
  trial.samplerate = source.samplerate;
  trial.channels = 1;
  for (const int code : preferences(source.format, wanted)) {
    trial.format = wanted | code;
    if (sf_format_check(&trial) != 0) return trial.format;
  }
  return wanted | (source.format & SF_FORMAT_SUBMASK);
}

int sample_bytes(int format) { return encoding_of(format).bytes; }

int integer_bits(int format) { return encoding_of(format).bits; }

}  // namespace clarica::cli
