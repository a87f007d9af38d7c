#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "clarica/evaluation/audible.hpp"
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
  double weighted_sdr = 0;       ///< See `clarica::weighted_sdr`.
  double percent_cut = 0;        ///< See `clarica::percent_cut`. Lower is better.
  std::vector<std::optional<double>> own{};  ///< Those of `Comparison::add_measure`, in its order.

  /// Member by member.
  bool operator==(const Scores&) const = default;
};

/// Takes every measure of an estimate.
/// \throws std::invalid_argument as `segmental_snr` does.
[[nodiscard]] inline Scores score(std::span<const float> clean, std::span<const float> estimate,
                                  int sample_rate) {
  return {snr(clean, estimate),
          segmental_snr(clean, estimate, sample_rate),
          si_sdr(clean, estimate),
          itakura_distance(clean, estimate, sample_rate),
          stoi(clean, estimate, sample_rate),
          weighted_sdr(clean, estimate, sample_rate),
          percent_cut(clean, estimate, sample_rate)};
}

/// The running mean of some scores. Where a measure may be missing, it is over those that have it.
class MeanScores {
 public:
  /// Takes one more.
  void add(const Scores& scores) {
    ++count_;
    for (const auto measure :
         {&Scores::snr, &Scores::segmental_snr, &Scores::si_sdr, &Scores::itakura_distance,
          &Scores::weighted_sdr, &Scores::percent_cut}) {
      mean_.*measure += (scores.*measure - mean_.*measure) / static_cast<double>(count_);
    }
    add(scores.stoi, mean_.stoi, stoi_count_);
    own_counts_.resize(std::max(own_counts_.size(), scores.own.size()));
    mean_.own.resize(own_counts_.size());
    for (std::size_t i = 0; i < scores.own.size(); ++i)
      add(scores.own[i], mean_.own[i], own_counts_[i]);
  }

  /// The means so far; zeros before the first.
  [[nodiscard]] const Scores& mean() const { return mean_; }

  /// How many were added.
  [[nodiscard]] std::size_t count() const { return count_; }

 private:
  static void add(std::optional<double> value, std::optional<double>& mean, std::size_t& count) {
    if (value) mean = mean.value_or(0) + (*value - mean.value_or(0)) / static_cast<double>(++count);
  }

  Scores mean_;
  std::size_t count_ = 0;
  std::size_t stoi_count_ = 0;
  std::vector<std::size_t> own_counts_;
};

}  // namespace clarica
