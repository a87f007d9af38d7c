#include "files/carried.hpp"

extern "C" {
#include <libavutil/base64.h>
}

#include <algorithm>

namespace clarica::cli {
namespace {

AVStream& add_copy(const AVStream& from, AVFormatContext& to) {
  AVStream& stream = *av::allocated(avformat_new_stream(&to, nullptr));
  if (avcodec_parameters_copy(stream.codecpar, from.codecpar) < 0) throw std::bad_alloc();
  const AVCodecTag* const* const tags = to.oformat->codec_tag;
  if (tags == nullptr ||
      av_codec_get_id(tags, from.codecpar->codec_tag) != from.codecpar->codec_id) {
    stream.codecpar->codec_tag = 0;
  }
  stream.time_base = from.time_base;
  stream.avg_frame_rate = from.avg_frame_rate;
  stream.sample_aspect_ratio = from.sample_aspect_ratio;
  carry_description(from, stream);
  return stream;
}

/// FLAC's picture block (RFC 9639, section 8.8), which Ogg holds in a tag.
std::string picture_block(const AVStream& cover, const std::string& type) {
  std::string block;
  const auto number = [&](std::size_t value) {
    for (const unsigned shift : {24U, 16U, 8U, 0U}) block += static_cast<char>(value >> shift);
  };
  constexpr int front_cover = 3;
  number(front_cover);
  number(type.size());
  block += type;
  for (const int value :
       {0, cover.codecpar->width, cover.codecpar->height, 0, 0, cover.attached_pic.size})
    number(value);
  return block.append(reinterpret_cast<const char*>(cover.attached_pic.data),
                      cover.attached_pic.size);
}

bool is_ogg(const char* format) { return av::is_among(format, "ogg,opus,oga,spx,ogv"); }

}  // namespace

std::string base64(std::string_view bytes) {
  std::string text(AV_BASE64_SIZE(bytes.size()), '\0');
  av_base64_encode(text.data(), static_cast<int>(text.size()),
                   reinterpret_cast<const std::uint8_t*>(bytes.data()),
                   static_cast<int>(bytes.size()));
  text.pop_back();
  return text;
}

void carry_tags(const AVFormatContext& from, AVFormatContext& to) {
  av_dict_copy(&to.metadata, from.metadata, AV_DICT_DONT_OVERWRITE);
  if (is_ogg(from.iformat->name)) {
    // Ogg keeps the file's tags in its first stream.
    av_dict_copy(&to.metadata, from.streams[0]->metadata, AV_DICT_DONT_OVERWRITE);
  }
  for (const char* own : {"major_brand", "minor_version", "compatible_brands", "iTunSMPB"}) {
    av_dict_set(&to.metadata, own, nullptr, 0);
  }
  for (const AVChapter* chapter : std::span(from.chapters, from.nb_chapters)) {
    auto* const copy = static_cast<AVChapter*>(av::allocated(av_memdup(chapter, sizeof *chapter)));
    copy->metadata = nullptr;
    av_dict_copy(&copy->metadata, chapter->metadata, 0);
    av_dynarray_add(static_cast<void*>(&to.chapters), reinterpret_cast<int*>(&to.nb_chapters),
                    copy);
  }
}

void carry_description(const AVStream& from, AVStream& to) {
  av_dict_copy(&to.metadata, from.metadata, 0);
  to.disposition = from.disposition;
  if (av::is_audio(from)) return;
#if LIBAVFORMAT_VERSION_MAJOR < 61  // Later versions keep these in the codec's parameters.
  for (const AVPacketSideData& data : std::span(from.side_data, from.nb_side_data)) {
    std::copy_n(data.data, data.size,
                av::allocated(av_stream_new_side_data(&to, data.type, data.size)));
  }
#endif
}

AVStream* carry_cover(const AVStream& from, AVFormatContext& to) {
  const AVCodecID codec = from.codecpar->codec_id;
  const AVCodecDescriptor* const descriptor = avcodec_descriptor_get(codec);
  if (descriptor == nullptr || descriptor->mime_types == nullptr || from.codecpar->width <= 0)
    return nullptr;
  const std::string type = descriptor->mime_types[0];
  const char* const format = to.oformat->name;
  if (is_ogg(format)) {
    av_dict_set(&to.metadata, "METADATA_BLOCK_PICTURE", base64(picture_block(from, type)).c_str(),
                AV_DICT_DONT_OVERWRITE);
  } else if (av::is_among(format, "matroska")) {
    AVStream& stream = add_copy(from, to);
    AVCodecParameters& file = *stream.codecpar;
    file.codec_type = AVMEDIA_TYPE_ATTACHMENT;
    stream.disposition = 0;
    av_freep(static_cast<void*>(&file.extradata));
    file.extradata_size = from.attached_pic.size;
    file.extradata = static_cast<std::uint8_t*>(
        av::allocated(av_mallocz(file.extradata_size + AV_INPUT_BUFFER_PADDING_SIZE)));
    std::copy_n(from.attached_pic.data, file.extradata_size, file.extradata);
    av_dict_set(&stream.metadata, "mimetype", type.c_str(), AV_DICT_DONT_OVERWRITE);
    av_dict_set(&stream.metadata, "filename", ("cover." + type.substr(type.find('/') + 1)).c_str(),
                AV_DICT_DONT_OVERWRITE);
  } else if (av::is_among(format, "mp3,flac,aiff") ||
             (av::is_among(format, "mp4,ipod") &&
              av::is_among(descriptor->name, "mjpeg,png,bmp"))) {
    return &add_copy(from, to);
  }
  return nullptr;
}

AVStream* carry_stream(const AVStream& from, const AVFormatContext& container, AVFormatContext& to,
                       const fs::path& name) {
  const AVCodecParameters& codec = *from.codecpar;
  const char* const format = to.oformat->name;
  if (codec.codec_type == AVMEDIA_TYPE_ATTACHMENT)
    return av::is_among(format, "matroska") ? &add_copy(from, to) : nullptr;
  if (codec.codec_type != AVMEDIA_TYPE_VIDEO && codec.codec_type != AVMEDIA_TYPE_SUBTITLE) {
    // The muxer makes chapter and timecode tracks anew, and knows no other data but GoPro's.
    const bool kept =
        codec.codec_tag == MKTAG('g', 'p', 'm', 'd') && av::is_among(format, "mp4,mov");
    return kept ? &add_copy(from, to) : nullptr;
  }
  // MPEG's streams and Ogg cannot be asked.
  const bool same = av::is_among(format, container.iformat->name) && !av::is_among(format, "webm");
  if (avformat_query_codec(to.oformat, codec.codec_id, FF_COMPLIANCE_NORMAL) != 1 && !same &&
      !av::is_among(format, "mpegts,mpeg,vob,ogv")) {
    throw FileError(name, std::string("its format cannot hold the input's ") +
                              avcodec_get_name(codec.codec_id) +
                              " stream; give it the input's extension");
  }
  return &add_copy(from, to);
}

}  // namespace clarica::cli
