#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "clarica/evaluation/itakura.hpp"
#include "clarica/evaluation/snr.hpp"
#include "clarica/evaluation/stoi.hpp"

namespace clarica {

/// Every measure of one estimate, or their means over several.
struct Scores {
  double snr = 0;                ///< See `clarica::snr`.
  double segmental_snr = 0;      ///< See `clarica::segmental_snr`.
  double si_sdr = 0;             ///< See `clarica::si_sdr`.
  double itakura_distance = 0;   ///< See `clarica::itakura_distance`. Lower is better.
  std::optional<double> stoi{};  ///< See `clarica::stoi`. Empty if there was too little speech.
};

/// Takes every measure of an estimate.
/// \throws std::invalid_argument as `segmental_snr` does.
[[nodiscard]] inline Scores score(std::span<const float> clean, std::span<const float> estimate,
                                  int sample_rate) {
  return {snr(clean, estimate), segmental_snr(clean, estimate, sample_rate),
          si_sdr(clean, estimate), itakura_distance(clean, estimate, sample_rate),
          stoi(clean, estimate, sample_rate)};
}

/// The running mean of some scores. That of STOI is over those that have one.
class MeanScores {
 public:
  /// Takes one more.
  void add(const Scores& scores) {
    ++count_;
    for (const auto measure :
         {&Scores::snr, &Scores::segmental_snr, &Scores::si_sdr, &Scores::itakura_distance}) {
      mean_.*measure += (scores.*measure - mean_.*measure) / static_cast<double>(count_);
    }
    if (scores.stoi) {
      const double before = mean_.stoi.value_or(0);
      mean_.stoi = before + (*scores.stoi - before) / static_cast<double>(++stoi_count_);
    }
  }

  /// The means so far; zeros before the first.
  [[nodiscard]] const Scores& mean() const { return mean_; }

  /// How many were added.
  [[nodiscard]] std::size_t count() const { return count_; }

 private:
  Scores mean_;
  std::size_t count_ = 0;
  std::size_t stoi_count_ = 0;
};

}  // namespace clarica
