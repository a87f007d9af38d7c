#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/avstring.h>
#include <libavutil/opt.h>
#include <libswresample/swresample.h>
}

#include <array>
#include <cstdint>
#include <memory>
#include <new>
#include <span>
#include <string>
#include <string_view>

// Ownership and errors for FFmpeg's objects.

namespace clarica::cli::av {

struct Free {
  void operator()(AVCodecContext* p) const { avcodec_free_context(&p); }
  void operator()(AVFrame* p) const { av_frame_free(&p); }
  void operator()(AVPacket* p) const { av_packet_free(&p); }
  void operator()(SwrContext* p) const { swr_free(&p); }
  void operator()(AVIOContext* p) const {
    av_freep(static_cast<void*>(&p->buffer));
    avio_context_free(&p);
  }
  void operator()(AVFormatContext* p) const {
    if (p->iformat != nullptr) avformat_close_input(&p);
    avformat_free_context(p);
  }
};

template <class T>
using Owned = std::unique_ptr<T, Free>;

template <class T>
T* allocated(T* pointer) {
  if (pointer == nullptr) throw std::bad_alloc();
  return pointer;
}

template <class T>
Owned<T> owned(T* pointer) {
  return Owned<T>(allocated(pointer));
}

/// Options for opening something.
class Options {
 public:
  Options() = default;
  Options(const Options&) = delete;
  Options& operator=(const Options&) = delete;
  ~Options() { av_dict_free(&entries_); }

  void set(const char* key, const std::string& value) {
    av_dict_set(&entries_, key, value.c_str(), 0);
  }
  AVDictionary** get() { return &entries_; }

 private:
  AVDictionary* entries_ = nullptr;
};

/// FFmpeg's words for an error.
inline std::string message(int error) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(error, text.data(), text.size());
  return text.data();
}

/// Its log would go to standard error, and the command has its own words for every fault. A
/// container's error only sets the bool that its `opaque` points to, if any.
inline void silence_log() {
  constexpr auto note = [](void* source, int level, const char*, va_list) {
    if (level > AV_LOG_ERROR || source == nullptr ||
        *static_cast<const AVClass**>(source) != avformat_get_class()) {
      return;
    }
    if (void* const flag = static_cast<AVFormatContext*>(source)->opaque)
      *static_cast<bool*>(flag) = true;
  };
  static const bool silenced = (av_log_set_level(AV_LOG_QUIET), av_log_set_callback(note), true);
  static_cast<void>(silenced);
}

/// Keeps a container from opening anything but the one file that it was given, as a playlist would.
inline void isolate(AVFormatContext& container) {
  container.flags |= AVFMT_FLAG_CUSTOM_IO;
  container.protocol_whitelist = allocated(av_strdup("none"));
  container.io_open = [](AVFormatContext*, AVIOContext**, const char*, int, AVDictionary**) {
    return AVERROR(EPERM);
  };
}

inline std::span<AVStream* const> streams(const AVFormatContext& container) {
  return {container.streams, container.nb_streams};
}

inline bool is_cover(const AVStream& stream) {
  return (stream.disposition & AV_DISPOSITION_ATTACHED_PIC) != 0;
}

inline bool is_audio(const AVStream& stream) {
  return stream.codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
}

/// A tag's value; empty if there is none.
inline std::string tag(const AVDictionary* tags, const char* key) {
  const AVDictionaryEntry* const entry = av_dict_get(tags, key, nullptr, 0);
  return entry != nullptr ? entry->value : "";
}

/// Whether a name, or any of several, is in a list such as "wav,aiff".
inline bool is_among(const char* name, const char* list) {
  return av_match_list(name, list, ',') != 0;
}

/// Converts samples between formats and rates, and leaves the channels as they are.
inline Owned<SwrContext> converter(int channels, AVSampleFormat from, int from_rate,
                                   AVSampleFormat to, int to_rate) {
  AVChannelLayout layout{};
  layout.order = AV_CHANNEL_ORDER_UNSPEC;
  layout.nb_channels = channels;
  SwrContext* context = nullptr;
  swr_alloc_set_opts2(&context, &layout, to, to_rate, &layout, from, from_rate, 0, nullptr);
  Owned<SwrContext> result = owned(context);
  return swr_init(context) < 0 ? nullptr : std::move(result);
}

}  // namespace clarica::cli::av
