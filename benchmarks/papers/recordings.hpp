#pragma once

#include <clarica/core/resample.hpp>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "files/audio_sample.hpp"
#include "files/listing.hpp"

namespace papers {

using Signal = std::vector<float>;

/// The data folder. A recording may have any format and sample rate.
class Recordings {
 public:
  explicit Recordings(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// A sentence such as "F1-2": the second of the first female speaker.
  [[nodiscard]] Signal speech(const std::string& name, int sample_rate) const {
    return read(folder_ / "speakers", name, sample_rate);
  }

  [[nodiscard]] Signal noise(const std::string& name, int sample_rate) const {
    return read(folder_ / "noise", name, sample_rate);
  }

 private:
  /// The first minute, in one channel.
  static Signal read(const std::filesystem::path& folder, const std::string& name,
                     int sample_rate) {
    for (const std::filesystem::path& path : clarica::cli::list_audio_files(folder)) {
      if (path.stem() != name) continue;
      clarica::cli::AudioReader reader(path);
      const auto minute = 60 * static_cast<std::size_t>(reader.sample_rate());
      clarica::cli::Audio audio{reader.sample_rate(), reader.channels(),
                                Signal(minute * reader.channels())};
      audio.samples.resize(reader.read(audio.samples).size());
      return clarica::detail::resample(audio.mono(), audio.sample_rate, sample_rate, 32, 9);
    }
    throw std::runtime_error(folder.string() + " has no recording named " + name);
  }

  std::filesystem::path folder_;
};

}  // namespace papers
