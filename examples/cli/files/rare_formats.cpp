#include "files/rare_formats.hpp"

#include <sndfile.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <sndfile.hh>
#include <string>
#include <vector>

#include "files/chunks.hpp"

namespace clarica::cli {
namespace {

int rare_format(const fs::path& path) {
  static const std::map<std::string, int> formats{
      {"sph", SF_FORMAT_NIST}, {"nist", SF_FORMAT_NIST}, {"avr", SF_FORMAT_AVR},
      {"paf", SF_FORMAT_PAF},  {"svx", SF_FORMAT_SVX},   {"8svx", SF_FORMAT_SVX},
      {"iff", SF_FORMAT_SVX},  {"mat", SF_FORMAT_MAT5},  {"pvf", SF_FORMAT_PVF},
      {"xi", SF_FORMAT_XI},    {"htk", SF_FORMAT_HTK},   {"sds", SF_FORMAT_SDS},
      {"wve", SF_FORMAT_WVE},  {"w64", SF_FORMAT_W64}};
  const auto found = formats.find(extension_of(path));
  return found == formats.end() ? 0 : found->second;
}

/// libsndfile keeps the cause of a failure to open in a global.
std::mutex opening;

Encoding rare_encoding(int format) {
  switch (format & SF_FORMAT_SUBMASK) {
    case SF_FORMAT_PCM_S8:
    case SF_FORMAT_PCM_U8:
      return {.bits = 8};
    case SF_FORMAT_PCM_24:
      return {.bits = 24};
    case SF_FORMAT_PCM_32:
      return {.bits = 32};
    case SF_FORMAT_FLOAT:
    case SF_FORMAT_DOUBLE:
      return {Encoding::Kind::floating, 32};
    default:
      return {};
  }
}

class RareSource final : public Source {
 public:
  explicit RareSource(std::shared_ptr<InputFile> file) : file_(std::move(file)) {
    if (read_chunks(*file_).is_cut(*file_)) throw Truncated(file_->name());
    const std::scoped_lock lock(opening);
    sound_ = SndfileHandle(callbacks_, this);
    if (sound_.error() != 0) {
      throw FileError(file_->name(),
                      std::string("is truncated, corrupt or misnamed: ") + sound_.strError());
    }
    tracks_ = {{.sample_rate = sound_.samplerate(),
                .channels = static_cast<std::size_t>(sound_.channels()),
                .encoding = rare_encoding(sound_.format()),
                .frames = sound_.frames(),
                .exact_length = true}};
    samples_.resize(4096 * tracks_[0].channels);
  }

  [[nodiscard]] const std::vector<Track>& tracks() const override { return tracks_; }
  [[nodiscard]] const std::shared_ptr<InputFile>& file() const override { return file_; }

  std::optional<Piece> next() override {
    const sf_count_t count = sound_.readf(samples_.data(), 4096);
    frames_ += count;
    if (count > 0) return Piece{.samples = std::span(samples_).first(count * tracks_[0].channels)};
    if (frames_ < sound_.frames()) throw Truncated(file_->name());
    return std::nullopt;
  }

 private:
  static RareSource& self(void* opaque) { return *static_cast<RareSource*>(opaque); }

  std::shared_ptr<InputFile> file_;
  sf_count_t position_ = 0;
  SF_VIRTUAL_IO callbacks_{
      .get_filelen = [](void* opaque) -> sf_count_t { return self(opaque).file_->size(); },
      .seek =
          [](sf_count_t offset, int whence, void* opaque) {
            RareSource& source = self(opaque);
            if (whence == SEEK_END) offset += source.file_->size();
            return source.position_ = offset + (whence == SEEK_CUR ? source.position_ : 0);
          },
      .read =
          [](void* bytes, sf_count_t size, void* opaque) {
            RareSource& source = self(opaque);
            const sf_count_t count = std::max<sf_count_t>(
                source.file_->read(source.position_,
                                   {static_cast<char*>(bytes), static_cast<std::size_t>(size)}),
                0);
            source.position_ += count;
            return count;
          },
      .write = nullptr,
      .tell = [](void* opaque) { return self(opaque).position_; }};
  SndfileHandle sound_;
  std::vector<Track> tracks_;
  std::vector<float> samples_;
  sf_count_t frames_ = 0;
};

class RareSink final : public Sink {
 public:
  RareSink(int format, const Track& track, const OutputFile& file) : name_(file.name()) {
    const auto channels = static_cast<int>(track.channels);
    const int bits = track.encoding.bits;
    std::vector<int> codes{SF_FORMAT_PCM_16, SF_FORMAT_DPCM_16, SF_FORMAT_ALAW};
    if (bits > 16) {
      codes.insert(codes.begin(),
                   {bits > 24 ? SF_FORMAT_PCM_32 : SF_FORMAT_PCM_24, SF_FORMAT_PCM_32});
    }
    if (bits == 8) codes.insert(codes.begin(), {SF_FORMAT_PCM_S8, SF_FORMAT_PCM_U8});
    if (track.encoding.kind == Encoding::Kind::floating)
      codes.insert(codes.begin(), bits > 32 ? SF_FORMAT_DOUBLE : SF_FORMAT_FLOAT);
    const auto fits = std::ranges::find_if(codes, [&](int code) {
      return SndfileHandle::formatCheck(format | code, channels, track.sample_rate) != 0;
    });
    if (fits == codes.end())
      throw FileError(name_, "its format cannot hold " + std::to_string(channels) + " channels");
    const std::scoped_lock lock(opening);
    sound_ = SndfileHandle(file.descriptor().number(), false, SFM_WRITE, format | *fits, channels,
                           track.sample_rate);
    check();
    encoding_ = rare_encoding(*fits);
  }

  [[nodiscard]] Storage storage(std::size_t /*track*/) const override {
    return {encoding_, 60};  // SDS and 24-bit PAF have blocks.
  }

  void write(const Piece& piece) override {
    if (encoding_.kind == Encoding::Kind::floating) {
      sound_.write(piece.samples.data(), std::ssize(piece.samples));
    } else {
      // libsndfile's own conversion has a full scale of one less.
      integers_.resize(piece.samples.size());
      std::ranges::transform(piece.samples, integers_.begin(),
                             [](float x) { return static_cast<int>(std::ldexp(x, 31)); });
      sound_.write(integers_.data(), std::ssize(integers_));
    }
    check();
  }

  void finish() override { sound_ = {}; }

 private:
  void check() const {
    if (sound_.error() != 0)
      throw FileError(name_, std::string("cannot write: ") + sound_.strError());
  }

  fs::path name_;
  SndfileHandle sound_;
  Encoding encoding_;
  std::vector<int> integers_;
};

}  // namespace

bool is_rare_output(const fs::path& path) { return rare_format(path) != 0; }

bool is_rare_input(const fs::path& path) {
  // FFmpeg reads these two. It cannot write the first, and adds the second's padding to its audio.
  const int format = rare_format(path);
  return format != 0 && format != SF_FORMAT_NIST && format != SF_FORMAT_W64;
}

std::unique_ptr<Source> open_rare_source(const std::shared_ptr<InputFile>& file) {
  return std::make_unique<RareSource>(file);
}

std::unique_ptr<Sink> open_rare_sink(const fs::path& path, const Track& track, OutputFile& file) {
  return std::make_unique<RareSink>(rare_format(path), track, file);
}

}  // namespace clarica::cli
