#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "clarica/evaluation/scores.hpp"
#include "clarica/model/model.hpp"

namespace clarica {

/// Any denoiser, made ready for one channel at one sample rate.
struct Denoiser {
  /// Takes a whole signal to one of the same length with no delay. Only this is timed.
  std::function<std::vector<float>(std::span<const float> noisy)> enhance;
  std::size_t latency = 0;  ///< Its delay when it streams, in samples.

  /// Wraps an `Enhancer`, or anything else with its `enhance` and `latency`.
  template <class AnyEnhancer>
  static Denoiser from(AnyEnhancer enhancer) {
    const auto held = std::make_shared<AnyEnhancer>(std::move(enhancer));
    return {[held](std::span<const float> noisy) { return held->enhance(noisy); }, held->latency()};
  }
};

/// Makes a denoiser for a sample rate, or throws to refuse that rate.
using Entrant = std::function<Denoiser(int sample_rate)>;

/// How one row of a comparison did on one pair.
struct PairResult {
  std::string name;                ///< Of the row.
  std::optional<Scores> scores{};  ///< Empty if the entrant failed.
  std::string failure{};           ///< Why it failed.
};

/// How one row of a comparison did on all pairs so far.
struct Standing {
  std::string name;              ///< Of the row.
  Scores mean{};                 ///< Over the pairs that it scored on.
  std::size_t pairs = 0;         ///< How many those are.
  std::size_t failed_pairs = 0;  ///< How many it refused, or gave an unusable result for.
  std::string failure{};         ///< The cause of the first failure.
  /// Seconds of audio enhanced in a second. Empty for the unprocessed input, and with no pairs.
  std::optional<double> speed{};
  double latency_ms = 0;  ///< The longest at any sample rate.
};

/// Scores enhancers on pairs of clean and noisy speech. It keeps no audio, so memory does not grow
/// with the number of pairs.
class Comparison {
 public:
  /// The name of the first row, which scores the noisy input itself.
  static constexpr std::string_view unprocessed = "unprocessed";

  /// Hears of each row as it finishes a pair. `enhanced` is empty on failure, and is valid only
  /// during the call.
  using Observer = std::function<void(const PairResult& result, std::span<const float> enhanced)>;

  /// Enters an enhancer type with its default model and options.
  template <class AnyEnhancer>
  Comparison& add(std::string name) {
    return add(std::move(name),
               [](int rate) { return Denoiser::from(AnyEnhancer({.sample_rate = rate})); });
  }

  /// Enters an enhancer type with a model of your own.
  template <class AnyEnhancer>
  Comparison& add(std::string name, const Model& model) {
    return add(std::move(name), [model](int rate) {
      return Denoiser::from(AnyEnhancer(model, {.sample_rate = rate}));
    });
  }

  /// Enters anything else, such as an enhancer with settings of your own.
  /// \throws std::invalid_argument if the name is taken, the entrant is empty, or scoring has
  /// begun.
  Comparison& add(std::string name, Entrant entrant) {
    if (!entrant) kit::refuse("the entrant \"" + name + "\" is empty");
    if (rows_[0].scores.count() > 0) kit::refuse("add every entrant before the first pair");
    for (const Row& row : rows_) {
      if (row.standing.name == name) kit::refuse("two entrants are named \"" + name + "\"");
    }
    rows_.push_back({{std::move(name)}, std::move(entrant)});
    return *this;
  }

  /// Runs every entrant on one pair of one channel. Results come in the order of entry, after the
  /// unprocessed input. An entrant that throws, or whose output cannot be scored, fails this pair
  /// alone; in a build without exceptions that ends the program.
  /// \throws std::invalid_argument as `segmental_snr` does, with nothing counted.
  std::vector<PairResult> score_pair(std::span<const float> clean, std::span<const float> noisy,
                                     int sample_rate, const Observer& observer = {}) {
    std::vector<PairResult> results;
    for (Row& row : rows_) {
      PairResult& result = results.emplace_back(PairResult{row.standing.name});
      std::vector<float> enhanced;
      if (row.entrant) {
        result.failure = failure_of(
            [&] { std::tie(result.scores, enhanced) = row.run(clean, noisy, sample_rate); });
      } else {
        result.scores = score(clean, noisy, sample_rate);
      }
      row.count(result);
      if (observer) observer(result, row.entrant ? std::span<const float>(enhanced) : noisy);
    }
    return results;
  }

  /// Every row, from the highest mean of `measure` down (from the lowest up for the Itakura
  /// distance). Means over different pairs do not compare, so rows that failed on some come last.
  template <class Value = double>
  [[nodiscard]] std::vector<Standing> ranking(Value Scores::* measure = &Scores::si_sdr) const {
    const auto ahead = [&](const Standing& a, const Standing& b) {
      if (a.pairs != b.pairs) return a.pairs > b.pairs;
      return merit(a.mean).*measure > merit(b.mean).*measure;
    };
    // Ties keep their order. Clang 19 warns inside libstdc++ 12's std::stable_sort.
    std::vector<Standing> standings;
    for (const Row& row : rows_) {
      standings.insert(std::upper_bound(standings.begin(), standings.end(), row.standing, ahead),
                       row.standing);
    }
    return standings;
  }

 private:
  struct Row {
    Standing standing;
    Entrant entrant{};
    MeanScores scores{};
    double audio_seconds = 0;
    double work_seconds = 0;

    std::pair<Scores, std::vector<float>> run(std::span<const float> clean,
                                              std::span<const float> noisy, int sample_rate) {
      const Denoiser denoiser = entrant(sample_rate);
      const auto start = std::chrono::steady_clock::now();
      std::vector<float> enhanced = denoiser.enhance(noisy);
      const std::chrono::duration<double> work = std::chrono::steady_clock::now() - start;
      const Scores result = score(clean, enhanced, sample_rate);
      audio_seconds += static_cast<double>(noisy.size()) / sample_rate;
      work_seconds += work.count();
      standing.speed = audio_seconds / std::max(work_seconds, 1e-9);
      standing.latency_ms =
          std::max(standing.latency_ms, 1e3 * static_cast<double>(denoiser.latency) / sample_rate);
      return {result, std::move(enhanced)};
    }

    void count(const PairResult& result) {
      if (result.scores) {
        scores.add(*result.scores);
        standing.mean = scores.mean();
        standing.pairs = scores.count();
      } else if (++standing.failed_pairs == 1) {
        standing.failure = result.failure;
      }
    }
  };

  /// Scores in which higher is always better.
  static Scores merit(Scores scores) {
    scores.itakura_distance = -scores.itakura_distance;
    return scores;
  }

  /// The message of what `work` throws; empty if it succeeds.
  template <class Work>
  static std::string failure_of(Work work) {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    try {
      work();
    } catch (const std::exception& error) {
      return error.what();
    }
#else
    work();
#endif
    return {};
  }

  std::vector<Row> rows_{Row{{std::string(unprocessed)}}};
};

}  // namespace clarica
