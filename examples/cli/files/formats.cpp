#include "files/formats.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <string>

namespace clarica::cli {
namespace {

/// PCM in either byte order: the track's own depth, then deeper, then shallower.
std::vector<AVCodecID> plain_codecs(Encoding encoding) {
  std::vector<AVCodecID> ids;
  const auto add = [&](bool wanted, AVCodecID first, AVCodecID second) {
    if (wanted) ids.insert(ids.end(), {first, second});
  };
  const bool floating = encoding.kind == Encoding::Kind::floating;
  add(floating && encoding.bits > 32, AV_CODEC_ID_PCM_F64LE, AV_CODEC_ID_PCM_F64BE);
  add(floating, AV_CODEC_ID_PCM_F32LE, AV_CODEC_ID_PCM_F32BE);
  add(encoding.bits > 24, AV_CODEC_ID_PCM_S32LE, AV_CODEC_ID_PCM_S32BE);
  add(encoding.bits > 16, AV_CODEC_ID_PCM_S24LE, AV_CODEC_ID_PCM_S24BE);
  add(encoding.bits == 8, AV_CODEC_ID_PCM_S8, AV_CODEC_ID_PCM_U8);
  add(true, AV_CODEC_ID_PCM_S16LE, AV_CODEC_ID_PCM_S16BE);
  return ids;
}

bool is_plain(AVCodecID id) { return std::string_view(avcodec_get_name(id)).starts_with("pcm_"); }

bool holds(const AVOutputFormat& format, AVCodecID id) {
  // The MP4 muxer claims FLAC, and before FFmpeg 6 then refuses it as an experiment.
  if (id == AV_CODEC_ID_FLAC && av::is_among(format.name, "mp4,mov,ipod")) return false;
  return avformat_query_codec(&format, id, FF_COMPLIANCE_NORMAL) == 1;
}

/// For a format that mostly holds PCM. Block codecs would pad the length, so they become PCM.
std::vector<AVCodecID> codecs_for_plain(const AVOutputFormat& format, const Track& track,
                                        AVCodecID own) {
  std::vector<AVCodecID> ids = plain_codecs(track.encoding);
  if (own == AV_CODEC_ID_PCM_ALAW || own == AV_CODEC_ID_PCM_MULAW) ids.insert(ids.begin(), own);
  // AIFF and CAF also take the other byte order, which fewer programs read.
  std::erase_if(ids, [&](AVCodecID id) {
    const std::string_view name = avcodec_get_name(id);
    return !holds(format, id) || (name.ends_with("le") && av::is_among(format.name, "aiff,caf"));
  });
  ids.push_back(format.audio_codec);
  return ids;
}

/// For any other: the input's own first, and lossless ones where it was lossless in this format.
std::vector<AVCodecID> codecs_for_coded(const AVOutputFormat& format, const Track& track,
                                        AVCodecID own, bool same_format) {
  std::vector<AVCodecID> ids;
  const auto add_if_held = [&](std::initializer_list<AVCodecID> others) {
    for (const AVCodecID id : others) {
      if (holds(format, id)) ids.push_back(id);
    }
  };
  // MPEG's streams cannot be asked, and MP3's muxer claims what its cover art may be.
  const bool is_mpeg = av::is_among(format.name, "mpegts,mpeg,vob,svcd,dvd") &&
                       (same_format || av::is_among(avcodec_get_name(own), "aac,mp3,mp2,ac3,eac3"));
  if (holds(format, own) || is_mpeg) ids.push_back(own);
  if (same_format && track.encoding.kind != Encoding::Kind::lossy)
    add_if_held({AV_CODEC_ID_FLAC, AV_CODEC_ID_ALAC});
  ids.push_back(format.audio_codec);
  add_if_held({AV_CODEC_ID_VORBIS, AV_CODEC_ID_AAC});
  return ids;
}

/// Vorbis and Opus have one layout for each count of channels (RFC 7845, section 5.1.1.2).
constexpr std::array<std::uint64_t, 8> vorbis_layouts{
    AV_CH_LAYOUT_MONO,    AV_CH_LAYOUT_STEREO,       AV_CH_LAYOUT_SURROUND,
    AV_CH_LAYOUT_QUAD,    AV_CH_LAYOUT_5POINT0_BACK, AV_CH_LAYOUT_5POINT1_BACK,
    AV_CH_LAYOUT_6POINT1, AV_CH_LAYOUT_7POINT1};

}  // namespace

const AVOutputFormat* format_for_extension(const fs::path& path) {
  static const std::map<std::string, std::string> others{{"wave", "wav"}, {"bwf", "wav"},
                                                         {"rf64", "wav"}, {"snd", "au"},
                                                         {"oga", "ogg"},  {"weba", "webm"}};
  const std::string extension = extension_of(path);
  const auto other = others.find(extension);
  const AVOutputFormat* const format = av_guess_format(
      nullptr, ("a." + (other == others.end() ? extension : other->second)).c_str(), nullptr);
  // Some write several files, and some write samples with nothing to say what they are.
  const bool serves = format != nullptr && format->audio_codec != AV_CODEC_ID_NONE &&
                      (format->flags & AVFMT_NOFILE) == 0 &&
                      !av::is_among(format->name, "ffmetadata,u8,s8,s16le,u16le,alaw,mulaw");
  return serves ? format : nullptr;
}

const AVOutputFormat& output_format(const fs::path& path, const Demuxer* input) {
  const AVOutputFormat* format = format_for_extension(is_standard_stream(path) ? "a.wav" : path);
  if (format == nullptr && input != nullptr &&
      extension_of(path) == extension_of(input->file()->name())) {
    const std::string names = input->container().iformat->name;
    format = av_guess_format(input->is("mov") ? "mp4" : names.substr(0, names.find(',')).c_str(),
                             nullptr, nullptr);
  }
  if (format == nullptr) {
    throw FileError(
        path,
        "its extension names no format that can be written; use .wav, .flac, .m4a, .mp3, "
        ".ogg, .opus, .mp4, .mkv or another that FFmpeg writes");
  }
  return *format;
}

std::vector<const AVCodec*> encoders_for(const AVOutputFormat& format, const fs::path& path,
                                         const Track& track, AVCodecID own, bool same_format) {
  std::vector<AVCodecID> ids;
  if (av::is_among(format.name, "ogg")) {
    const bool keep = own == AV_CODEC_ID_OPUS ||
                      (own == AV_CODEC_ID_FLAC && (same_format || extension_of(path) == "oga"));
    ids = {keep ? own : AV_CODEC_ID_VORBIS};
  } else if (is_plain(format.audio_codec)) {
    ids = codecs_for_plain(format, track, own);
  } else {
    ids = codecs_for_coded(format, track, own, same_format);
  }
  std::vector<const AVCodec*> encoders;
  for (const AVCodecID id : ids) {
    // Speex would come out late, by a delay that nothing states.
    const AVCodec* const encoder = id == AV_CODEC_ID_SPEEX ? nullptr : avcodec_find_encoder(id);
    if (encoder != nullptr && (encoder->capabilities & AV_CODEC_CAP_EXPERIMENTAL) == 0)
      encoders.push_back(encoder);
  }
  return encoders;
}

bool plays_delay(const char* format, AVCodecID codec) {
  const bool has_xing_frame = av::is_among(format, "mp3") && codec == AV_CODEC_ID_MP3;
  return !av::is_among(format, "mp4,mov,ipod,3gp,3g2") && !has_xing_frame &&
         !av::is_among(avcodec_get_name(codec), "opus,vorbis");
}

bool are_same_places(std::uint64_t speakers, std::uint64_t others) {
  const auto at_back = [](std::uint64_t mask) {
    constexpr std::uint64_t side = AV_CH_SIDE_LEFT | AV_CH_SIDE_RIGHT;
    constexpr std::uint64_t back = AV_CH_BACK_LEFT | AV_CH_BACK_RIGHT;
    return (mask & (side | back | AV_CH_BACK_CENTER)) == side ? mask ^ side ^ back : mask;
  };
  return at_back(speakers) == at_back(others);
}

std::optional<std::uint64_t> speakers_for(const AVCodec& encoder, const Track& track) {
  const bool named = track.speakers != 0 && track.channels > 2;
  if (encoder.id == AV_CODEC_ID_VORBIS || encoder.id == AV_CODEC_ID_OPUS) {
    if (track.channels > vorbis_layouts.size())
      return named ? std::nullopt : std::optional<std::uint64_t>(0);
    const std::uint64_t only = vorbis_layouts[track.channels - 1];
    return !named || are_same_places(only, track.speakers) ? std::optional(only) : std::nullopt;
  }
  if (track.channels <= 2) return vorbis_layouts[track.channels - 1];
  std::optional<std::uint64_t> found;
  for (const AVChannelLayout* layout = encoder.ch_layouts;
       layout != nullptr && layout->nb_channels > 0; ++layout) {
    if (layout->u.mask == track.speakers) return track.speakers;
    const bool fits = named ? are_same_places(layout->u.mask, track.speakers)
                            : std::cmp_equal(layout->nb_channels, track.channels);
    if (fits && !found) found = layout->u.mask;
  }
  // AAC writes side speakers in a form that reads back with no layout.
  if (encoder.id == AV_CODEC_ID_AAC && track.channels <= vorbis_layouts.size() &&
      track.channels > 4 &&
      (!named || are_same_places(vorbis_layouts[track.channels - 1], track.speakers))) {
    return vorbis_layouts[track.channels - 1];
  }
  return encoder.ch_layouts != nullptr ? found : track.speakers;
}

}  // namespace clarica::cli
