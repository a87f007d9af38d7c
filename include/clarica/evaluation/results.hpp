#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "clarica/evaluation/scores.hpp"

// What a comparison takes in, and what it finds.

namespace clarica {

/// One channel of clean speech, and the same with noise.
struct Pair {
  int sample_rate = 0;       ///< In hertz.
  std::vector<float> clean;  ///< The reference.
  std::vector<float> noisy;  ///< What the entrants are given.
};

/// A pair that is yet to be read.
struct PairPlan {
  std::string file;                ///< Its name in the reports.
  std::string noise{};             ///< The name of its noise, if that is known.
  std::optional<double> snr_db{};  ///< The SNR that it was mixed at, if that is known.
  std::function<Pair()> read{};    ///< May be called on any thread. It throws if it cannot.

  /// All of the above, in a few words.
  [[nodiscard]] std::string label() const {
    return snr_db ? file + " with " + noise + " at " + detail::to_text(*snr_db + 0.0) + " dB"
                  : file;
  }
};

/// How one row of a comparison did on one pair.
struct PairResult {
  std::string name;                ///< Of the row.
  std::optional<Scores> scores{};  ///< Empty if the entrant failed.
  std::string failure{};           ///< Why it failed.
  double delay_ms = 0;             ///< What was found in its audio, and taken out.
};

/// How every row did on one pair.
struct ScoredPair {
  PairPlan plan;                      ///< Which it was.
  double input_snr_db = 0;            ///< As planned, or else as measured.
  std::vector<PairResult> results{};  ///< In the order of entry, after the unprocessed input.

  /// The SNR that reports group it under: as planned, or else to the nearest 5 dB.
  [[nodiscard]] double snr_group() const {
    return plan.snr_db.value_or(5 * std::round(input_snr_db / 5)) + 0.0;
  }
};

/// How one row of a comparison did on all pairs so far.
struct Standing {
  std::string name;              ///< Of the row.
  Scores mean{};                 ///< Over the pairs that it scored on.
  std::size_t pairs = 0;         ///< How many those are.
  std::size_t failed_pairs = 0;  ///< How many it refused, or gave an unusable result for.
  std::string failure{};         ///< The cause of the first failure.
  /// Seconds of audio enhanced in a second. Empty for the unprocessed input, for files, and with no
  /// pairs.
  std::optional<double> speed{};
  double latency_ms = 0;  ///< The longest at any sample rate.
  std::size_t entry = 0;  ///< Its place among the results of a pair.
};

/// A measure as the reports show it.
struct Measure {
  std::string key;                                         ///< In CSV and JSON, and for ranking.
  std::string heading;                                     ///< In tables.
  int decimals = 3;                                        ///< In tables.
  bool higher_is_better = true;                            ///< For ranking.
  std::function<std::optional<double>(const Scores&)> of;  ///< Picks it out.
};

/// Those of Scores, with the usual one for ranking first.
inline std::vector<Measure> built_in_measures() {
  return {{"weighted_sdr", "A-wt. SDR dB", 2, true, &Scores::weighted_sdr},
          {"si_sdr", "SI-SDR dB", 2, true, &Scores::si_sdr},
          {"stoi", "STOI", 3, true, &Scores::stoi},
          {"snr", "SNR dB", 2, true, &Scores::snr},
          {"segmental_snr", "Seg. SNR dB", 2, true, &Scores::segmental_snr},
          {"itakura_distance", "Itakura", 3, false, &Scores::itakura_distance},
          {"percent_cut", "Cut %", 1, false, &Scores::percent_cut}};
}

/// A mean, and its 95% confidence interval.
struct Interval {
  double mean = 0;    ///< Of the values.
  double margin = 0;  ///< On each side of the mean.

  /// By Student's t, for independent values. Empty for fewer than two.
  static std::optional<Interval> of(const std::vector<double>& values) {
    const auto count = static_cast<double>(values.size());
    if (count < 2) return std::nullopt;
    Interval result;
    for (const double value : values) result.mean += value / count;
    double squares = 0;
    for (const double value : values) squares += (value - result.mean) * (value - result.mean);
    // The quantile's series in 1 / degrees (Abramowitz and Stegun, 26.7.5) is too short for 1 or 2.
    const double x = 1 / (count - 1);
    const double series =
        1.959964 + x * (2.372271 + x * (2.822499 + x * (2.555850 + x * 1.589534)));
    const double few = count == 2 ? 12.706205 : 4.302653;
    result.margin = (count > 3 ? series : few) * std::sqrt(squares * x / count);
    return result;
  }
};

/// All that a comparison found. <clarica/evaluation/report.hpp> writes it out.
struct Results {
  std::vector<Measure> measures{};      ///< The built-in ones, then your own.
  Measure ranked_by{};                  ///< One of those.
  Standing baseline{};                  ///< The row that the intervals are against.
  bool like_for_like = false;           ///< Whether every entrant had the same neutral scales.
  std::vector<Standing> ranking{};      ///< The best first.
  std::vector<ScoredPair> pairs{};      ///< In the order that they were given.
  std::vector<std::string> failures{};  ///< Why each of the other pairs could not be scored.
  std::vector<std::string> notes{};     ///< Anything else to say under the table.

  /// A row's value on a pair, if it has one.
  static std::optional<double> value(const ScoredPair& pair, const Standing& row,
                                     const Measure& measure) {
    const std::optional<Scores>& scores = pair.results[row.entry].scores;
    return scores ? measure.of(*scores) : std::nullopt;
  }

  /// A row less the baseline, over the pairs that both scored on.
  [[nodiscard]] std::optional<Interval> difference(const Standing& row,
                                                   const Measure& measure) const {
    std::vector<double> differences;
    for (const ScoredPair& pair : pairs) {
      const std::optional<double> own = value(pair, row, measure);
      const std::optional<double> other = value(pair, baseline, measure);
      if (own && other) differences.push_back(*own - *other);
    }
    return Interval::of(differences);
  }
};

}  // namespace clarica
