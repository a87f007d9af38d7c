#pragma once

#include <array>
#include <clarica/evaluation.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compare/pairs.hpp"

namespace clarica::cli {

/// A measure as the reports show it.
struct Measure {
  std::string_view key;      ///< In CSV and JSON, and for --rank-by.
  std::string_view heading;  ///< In tables.
  int decimals;
  std::optional<double> (*of)(const Scores&);
};

template <auto Member>
std::optional<double> measure_of(const Scores& scores) {
  return scores.*Member;
}

inline constexpr auto measures = std::to_array<Measure>(
    {{"si_sdr", "SI-SDR dB", 2, measure_of<&Scores::si_sdr>},
     {"stoi", "STOI", 3, measure_of<&Scores::stoi>},
     {"snr", "SNR dB", 2, measure_of<&Scores::snr>},
     {"segmental_snr", "Seg. SNR dB", 2, measure_of<&Scores::segmental_snr>},
     {"itakura_distance", "Itakura", 3, measure_of<&Scores::itakura_distance>}});

/// How every system did on one pair.
struct ScoredPair {
  PairPlan plan;
  double input_snr_db = 0;
  std::vector<PairResult> results;
};

/// The start of a pair, to look at and listen to.
struct Example {
  std::string label;
  std::string system;  ///< The one that made `enhanced`.
  Pair pair;
  std::vector<float> enhanced;
};

/// All that a comparison found.
struct Results {
  std::string ranked_by;  ///< The key of a measure.
  std::string preset;     ///< The one whose prior and estimator were varied.
  std::vector<Standing> ranking{};
  std::vector<ScoredPair> pairs{};
  std::vector<std::string> failures{};  ///< Why each of the other pairs could not be scored.
};

}  // namespace clarica::cli
