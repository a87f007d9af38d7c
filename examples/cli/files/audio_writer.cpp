#include "files/audio_writer.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <string>

#include "files/tags.hpp"
#include "files/wav_stream.hpp"

namespace clarica::cli {
namespace {

std::optional<std::uint64_t> expected_bytes(const AudioReader& source, int format) {
  const std::optional<std::size_t> frames = source.frames();
  if (!frames) return std::nullopt;
  return std::uint64_t{*frames} * source.channels() * sample_bytes(format);
}

int choose_format(const fs::path& path, const AudioReader& source) {
  const SF_INFO& info = source.info();
  if (is_standard_stream(path)) {
    if (isatty(STDOUT_FILENO) != 0) throw FileError("standard output", "is a terminal");
    const int encoding = output_format(SF_FORMAT_WAV, info) & SF_FORMAT_SUBMASK;
    return SF_FORMAT_RAW | SF_ENDIAN_LITTLE | encoding;
  }
  const int own = info.format & SF_FORMAT_TYPEMASK;
  std::optional<int> wanted = format_for_extension(path);
  if (!wanted && !source.is_stream() && extension_of(path) == extension_of(source.name())) {
    wanted = own;
  }
  if (!wanted) {
    throw FileError(path,
                    "its extension names no format that can be written; use .wav, .flac, .ogg, "
                    ".opus, .mp3, .aiff, .caf, .au, .w64 or .rf64");
  }
  const int format = output_format(*wanted, info);
  // libsndfile counts the byte that pads AIFF to an even size as one more sample.
  if (*wanted == SF_FORMAT_AIFF && sample_bytes(format) == 1 && info.channels == 1 &&
      source.frames().value_or(1) % 2 == 1) {
    return SF_FORMAT_AIFF | SF_FORMAT_PCM_16;
  }
  if (*wanted != SF_FORMAT_WAV) return format;
  const int encoding = format & SF_FORMAT_SUBMASK;
  if (own == SF_FORMAT_RF64 || expected_bytes(source, format) > max_wav_bytes) {
    return SF_FORMAT_RF64 | encoding;
  }
  return own == SF_FORMAT_WAVEX || info.channels > 2 ? SF_FORMAT_WAVEX | encoding : format;
}

SF_INFO describe_output(const fs::path& path, const AudioReader& source) {
  SF_INFO info{};
  info.samplerate = source.sample_rate();
  info.channels = source.info().channels;
  info.format = choose_format(path, source);
  return info;
}

bool has_32_bit_sizes(int format) {
  const int container = format & SF_FORMAT_TYPEMASK;
  return container == SF_FORMAT_WAV || container == SF_FORMAT_WAVEX || container == SF_FORMAT_AIFF;
}

sf_count_t seek_output(sf_count_t offset, int whence, void* file) {
  return lseek(static_cast<OutputFile*>(file)->descriptor().number(), offset, whence);
}

/// Writes go through OutputFile, because `sf_close` does not report the last ones if they fail.
SF_VIRTUAL_IO output_callbacks(bool streaming) {
  SF_VIRTUAL_IO io{};
  io.get_filelen = [](void* file) -> sf_count_t {
    return static_cast<OutputFile*>(file)->descriptor().size();
  };
  io.seek = seek_output;
  io.tell = [](void* file) { return seek_output(0, SEEK_CUR, file); };
  io.write = [](const void* bytes, sf_count_t count, void* file) -> sf_count_t {
    const std::string_view view(static_cast<const char*>(bytes), static_cast<std::size_t>(count));
    return static_cast<OutputFile*>(file)->write(view) ? count : 0;
  };
  if (streaming) {
    io.get_filelen = io.tell = [](void* /*file*/) -> sf_count_t { return 0; };
    io.seek = [](sf_count_t /*offset*/, int /*whence*/, void* /*file*/) -> sf_count_t { return 0; };
  }
  return io;
}

}  // namespace

std::int32_t quantise(float sample, int bits) {
  const auto full = static_cast<double>(std::int64_t{1} << (bits - 1));
  const double limited = std::min(std::max(-full, sample * full), full - 1);
  const auto rounded = static_cast<std::int64_t>(limited + std::copysign(0.5, limited));
  return static_cast<std::int32_t>(rounded * (std::int64_t{1} << (32 - bits)));
}

AudioWriter::AudioWriter(const fs::path& path, const AudioReader& source, const OutputRules& rules)
    : streaming_(is_standard_stream(path)),
      info_(describe_output(path, source)),
      file_(path, rules) {
  open_sound();
  if (streaming_) {
    const Descriptor& out = file_.descriptor();
    if (out.is_regular_file() && (fcntl(out.number(), F_GETFL) & O_APPEND) == 0) {
      header_position_ = lseek(out.number(), 0, SEEK_CUR);
    }
    file_.write(wav_stream_header(info_, expected_bytes(source, info_.format)));
  } else {
    // The peak chunk holds the time of day, so equal runs would give unequal files.
    sf_command(sound_.get(), SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);
    copy_tags(source.header(), sound_.get(), info_.channels);
  }
}

void AudioWriter::open_sound() {
  SF_VIRTUAL_IO io = output_callbacks(streaming_);
  SF_INFO info = info_;
  const std::scoped_lock lock(sound_opening_mutex());
  sound_.reset(sf_open_virtual(&io, SFM_WRITE, &info, &file_));
  file_.check();
  if (sound_) return;
  const bool vague = sf_error(nullptr) == SF_ERR_UNRECOGNISED_FORMAT;
  throw FileError(file_.name(), "its format cannot hold " + std::to_string(info_.channels) +
                                    " channel(s) at " + std::to_string(info_.samplerate) + " Hz" +
                                    (vague ? "" : std::string(": ") + sf_strerror(nullptr)));
}

void AudioWriter::write(std::span<const float> samples) {
  if (samples.empty()) return;
  bytes_ += samples.size() * std::max(sample_bytes(info_.format), 1);
  if (bytes_ > max_wav_bytes && has_32_bit_sizes(info_.format)) {
    throw FileError(file_.name(), "would pass its format's limit of 4 GiB; use .flac or .rf64");
  }
  const auto count = static_cast<sf_count_t>(samples.size());
  sf_count_t written = 0;
  if (const int bits = integer_bits(info_.format); bits > 0) {
    // libsndfile's own conversion wraps by default, and rounds down once it is told to clip.
    integers_.resize(samples.size());
    std::ranges::transform(samples, integers_.begin(), [=](float x) { return quantise(x, bits); });
    written = sf_write_int(sound_.get(), integers_.data(), count);
  } else {
    written = sf_write_float(sound_.get(), samples.data(), count);
  }
  file_.check();
  if (written != count) {
    throw FileError(file_.name(), std::string("cannot write: ") + sf_strerror(sound_.get()));
  }
}

void AudioWriter::complete_stream() {
  if (!header_position_) return;
  if (bytes_ % 2 != 0) file_.write(std::string(1, '\0'));
  const sf_count_t end = seek_output(0, SEEK_CUR, &file_);
  seek_output(*header_position_, SEEK_SET, &file_);
  file_.write(wav_stream_header(info_, bytes_));
  seek_output(end, SEEK_SET, &file_);
}

void AudioWriter::commit() {
  if (bytes_ == 0 && (info_.format & SF_FORMAT_SUBMASK) == SF_FORMAT_OPUS) {
    throw FileError(file_.name(), "the input has no samples, and an Opus file needs some");
  }
  // FLAC and MP3 get their header only with the first sample, and Ogg would get it twice.
  if (bytes_ == 0 && (info_.format & SF_FORMAT_TYPEMASK) != SF_FORMAT_OGG) {
    sf_command(sound_.get(), SFC_UPDATE_HEADER_NOW, nullptr, 0);
  }
  const int status = sf_close(sound_.release());
  complete_stream();
  file_.check();
  if (status != SF_ERR_NO_ERROR) {
    throw FileError(file_.name(), std::string("cannot write: ") + sf_error_number(status));
  }
  file_.commit();
}

}  // namespace clarica::cli
