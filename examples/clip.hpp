#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

/// The bundled speech, with and without noise.
struct Clip {
  int sample_rate = 0;
  std::vector<float> clean;
  std::vector<float> noisy;

  /// Reads the speech, and adds white noise at 5 dB SNR.
  static Clip load();

  /// Prints the SNR before and after. Returns whether it rose by 3 dB or more.
  [[nodiscard]] bool report(std::string_view name, std::span<const float> enhanced) const;

  /// Writes a 16-bit WAV file at the clip's sample rate.
  void write(const std::filesystem::path& path, std::span<const float> samples) const;
};
