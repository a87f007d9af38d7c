#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "files/file_error.hpp"

namespace clarica::cli {

/// One channel of clean speech, and the same with noise.
struct Pair {
  int sample_rate = 0;
  std::vector<float> clean;
  std::vector<float> noisy;
};

/// A pair that is yet to be read.
struct PairPlan {
  std::string file;                ///< Its name below the folder.
  std::string noise{};             ///< The name of the noise that is mixed in, if any is.
  std::optional<double> snr_db{};  ///< The SNR of that mixture.
  std::function<Pair()> read{};    ///< Throws the cause if the pair cannot be had.

  /// All of the above, in a few words.
  [[nodiscard]] std::string label() const;
};

/// Pairs each noisy file with the clean one of the same name, extension aside.
/// \throws FileError if either path has no audio, or no names match.
std::vector<PairPlan> plan_recorded_pairs(const fs::path& clean, const fs::path& noisy);

/// Mixes each clean file with each noise at each SNR.
/// \throws FileError if a path has no audio.
std::vector<PairPlan> plan_mixtures(const fs::path& clean, const std::vector<fs::path>& noises,
                                    const std::vector<double>& snrs_db);

}  // namespace clarica::cli
