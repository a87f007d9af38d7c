#include "files/audio_reader.hpp"

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstdio>
#include <string>

#include "files/container.hpp"
#include "files/input_file.hpp"

namespace clarica::cli {

AudioReader::AudioReader(const fs::path& path)
    : name_(input_name(path)), file_(open_input(path)), header_(open(info_)) {
  const std::string fault = is_stream() ? "" : container_fault(header(), info_, file_);
  if (!fault.empty()) throw FileError(name_, fault);
  if (outruns_its_header(info_, file_)) {
    endless_ = open_as_raw();
  } else if (!is_stream() && has_guessed_length(info_, file_)) {
    endless_ = open_without_size();
  } else {
    const bool stated = info_.frames < sf_count_t{1} << 48U;
    exact_length_ = stated && (!is_stream() || sample_bytes(info_.format) > 0);
  }
}

Sound AudioReader::open_as_raw() const {
  const bool swapped = sf_command(header(), SFC_RAW_DATA_NEEDS_ENDSWAP, nullptr, 0) != 0;
  const bool little = (std::endian::native == std::endian::little) != swapped;
  SF_INFO raw = info_;
  raw.format = SF_FORMAT_RAW | (info_.format & SF_FORMAT_SUBMASK) |
               (little ? SF_ENDIAN_LITTLE : SF_ENDIAN_BIG);
  if (is_stream()) return open(raw);
  sf_count_t start = lseek(file_.number(), 0, SEEK_CUR);
  lseek(file_.number(), 0, SEEK_SET);
  Sound sound = open(raw);
  sf_command(sound.get(), SFC_SET_RAW_START_OFFSET, &start, sizeof start);
  sf_seek(sound.get(), 0, SEEK_SET);
  return sound;
}

// The MPEG decoder makes no guess at the length if it cannot seek to the end.
Sound AudioReader::open_without_size() {
  sizeless_ = std::make_unique<Descriptor>(dup(file_.number()));
  SF_VIRTUAL_IO io{};
  io.get_filelen = [](void* file) -> sf_count_t { return static_cast<Descriptor*>(file)->size(); };
  io.seek = [](sf_count_t offset, int whence, void* file) -> sf_count_t {
    return whence == SEEK_END ? -1
                              : lseek(static_cast<Descriptor*>(file)->number(), offset, whence);
  };
  io.tell = [](void* file) -> sf_count_t {
    return lseek(static_cast<Descriptor*>(file)->number(), 0, SEEK_CUR);
  };
  io.read = [](void* bytes, sf_count_t count, void* file) {
    const std::span buffer(static_cast<char*>(bytes), static_cast<std::size_t>(count));
    return static_cast<sf_count_t>(static_cast<Descriptor*>(file)->read(buffer));
  };
  lseek(file_.number(), 0, SEEK_SET);
  SF_INFO unused{};
  const std::scoped_lock lock(sound_opening_mutex());
  return checked(sf_open_virtual(&io, SFM_READ, &unused, sizeless_.get()));
}

Sound AudioReader::open(SF_INFO& info) const {
  const std::scoped_lock lock(sound_opening_mutex());
  // libsndfile closes the descriptor when it fails, whatever it is told, so it gets its own.
  return checked(sf_open_fd(dup(file_.number()), SFM_READ, &info, SF_TRUE));
}

Sound AudioReader::checked(SNDFILE* opened) const {
  if (opened != nullptr) return Sound(opened);
  const std::string cause = sf_strerror(nullptr);
  if (sf_error(nullptr) == SF_ERR_UNRECOGNISED_FORMAT) {
    throw FileError(name_, "is not in a format that libsndfile reads; convert it with ffmpeg");
  }
  // libsndfile says the same of a file too short to name its codec.
  if (cause.find("unimplemented") != std::string::npos && (is_stream() || file_.size() >= 64)) {
    throw FileError(name_, "has a sample depth or a codec that libsndfile does not support");
  }
  throw FileError(name_, "is truncated or corrupt: " + cause);
}

std::optional<std::size_t> AudioReader::frames() const {
  return exact_length_ ? std::optional(static_cast<std::size_t>(info_.frames)) : std::nullopt;
}

std::size_t AudioReader::decode(std::span<float> samples) {
  SNDFILE* const sound = endless_ ? endless_.get() : header();
  const auto wanted = static_cast<sf_count_t>(samples.size() / channels());
  if (wanted == 0) return 0;
  const sf_count_t count = sf_readf_float(sound, samples.data(), wanted);
  position_ += count;
  if (count < wanted && exact_length_ && position_ < info_.frames) {
    throw FileError(name_, "is truncated or corrupt: its audio stops after " +
                               std::to_string(position_) + " of " + std::to_string(info_.frames) +
                               " samples");
  }
  // A tag after the last frame can upset a decoder, and does no harm.
  if (sf_error(sound) != SF_ERR_NO_ERROR && position_ != info_.frames) {
    throw FileError(name_, std::string("is truncated or corrupt: ") + sf_strerror(sound));
  }
  return static_cast<std::size_t>(count) * channels();
}

std::span<float> AudioReader::read(std::span<float> samples) {
  const std::size_t held =
      std::min(ahead_.size() - ahead_used_, samples.size() / channels() * channels());
  std::ranges::copy(std::span(ahead_).subspan(ahead_used_, held), samples.begin());
  ahead_used_ += held;
  return samples.first(held + decode(samples.subspan(held)));
}

std::span<const float> AudioReader::preview(std::size_t frames) {
  std::vector<float> samples(frames * channels());
  samples.resize(read(samples).size());
  const std::size_t count = samples.size();
  const auto rest = std::span(ahead_).subspan(ahead_used_);
  samples.insert(samples.end(), rest.begin(), rest.end());
  ahead_ = std::move(samples);
  ahead_used_ = 0;
  return std::span(ahead_).first(count);
}

void AudioReader::skip(std::size_t frames) {
  if (frames == 0) return;
  const sf_count_t target = std::min(position_ + static_cast<sf_count_t>(frames), info_.frames);
  if (exact_length_ && info_.seekable != 0 && ahead_used_ == ahead_.size()) {
    if (sf_seek(header(), target, SEEK_SET) != target) {
      throw FileError(name_, "is truncated or corrupt: sample " + std::to_string(target) + " of " +
                                 std::to_string(info_.frames) + " cannot be reached");
    }
    position_ = target;
    return;
  }
  std::vector<float> unused(4096 * channels());
  for (std::size_t left = frames * channels(), count = 1; left > 0 && count > 0; left -= count) {
    count = read(std::span(unused).first(std::min(left, unused.size()))).size();
  }
}

}  // namespace clarica::cli
