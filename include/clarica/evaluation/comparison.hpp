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
#include <utility>
#include <vector>

#include "clarica/core/parallel.hpp"
#include "clarica/evaluation/delay.hpp"
#include "clarica/evaluation/results.hpp"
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

/// An entrant that competes like for like with all others of its kind: see `fair_entrant`.
struct FairEntrant {
  Entrant entrant;  ///< On scales that favour no prior and no estimator.
};

/// Reads what another program made of a pair, at any constant delay; or throws.
using Outputs = std::function<std::vector<float>(const PairPlan& plan, int sample_rate)>;

/// A measure of your own. Both signals have one length, and no delay between them.
using MeasureFunction = std::function<double(std::span<const float> clean,
                                             std::span<const float> estimate, int sample_rate)>;

/// Scores enhancers on pairs of clean and noisy speech. It keeps their scores, and no audio.
///
/// Add all entrants and measures first. Each refuses with `std::invalid_argument` if its name is
/// taken, it is empty, or scoring has begun.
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
  Comparison& add(std::string name, Entrant entrant) {
    return enter({std::move(name), std::move(entrant)});
  }

  /// Enters a prior and an estimator, like for like.
  Comparison& add(std::string name, FairEntrant fair) {
    return enter({.name = std::move(name), .entrant = std::move(fair.entrant), .fair = true});
  }

  /// Enters another program's output.
  Comparison& add_outputs(std::string name, Outputs outputs) {
    return enter({.name = std::move(name), .outputs = std::move(outputs)});
  }

  /// Adds a column. A value that is not finite counts as missing.
  Comparison& add_measure(const std::string& key, MeasureFunction measure,
                          bool higher_is_better = true) {
    require_new(key, measure != nullptr, std::ranges::count(measures_, key, &Measure::key) > 0,
                "measure");
    measures_.push_back(
        {key, key, 3, higher_is_better, [i = own_measures_.size()](const Scores& scores) {
           return i < scores.own.size() ? scores.own[i] : std::nullopt;
         }});
    own_measures_.push_back(std::move(measure));
    return *this;
  }

  /// Runs every entrant on one pair of one channel, after taking out any constant delay between
  /// the two. Results come in the order of entry, after the unprocessed input. An entrant that
  /// throws, or whose output cannot be scored, fails this pair alone; in a build without exceptions
  /// that ends the program.
  /// \throws std::invalid_argument as `segmental_snr` does, or if `noisy` is silent, with nothing
  /// counted.
  std::vector<PairResult> score_pair(std::span<const float> clean, std::span<const float> noisy,
                                     int sample_rate, const Observer& observer = {}) {
    detail::require_pair(clean, noisy);
    count(run({std::to_string(pairs_.size() + 1)},
              {sample_rate, {clean.begin(), clean.end()}, {noisy.begin(), noisy.end()}}, observer));
    return pairs_.back().results;
  }

  /// The same for many pairs, on `threads` threads or on every core. The result does not depend on
  /// their number, but entrants and measures must bear being called on several at once. A pair that
  /// cannot be read or scored is left out, and listed. `on_pair` is called as each ends, on its
  /// thread.
  void score_all(std::span<const PairPlan> plans, int threads = 0,
                 const std::function<void(const PairPlan&)>& on_pair = {}) {
    std::vector<std::optional<Run>> runs(plans.size());
    std::vector<std::string> failures(plans.size());
    detail::parallel_for(
        plans.size(), detail::thread_count(threads), [&](std::size_t i, std::size_t) {
          failures[i] = failure_of([&] { runs[i] = run(plans[i], plans[i].read(), {}); });
          if (on_pair) on_pair(plans[i]);
        });
    for (std::size_t i = 0; i < plans.size(); ++i) {
      if (std::optional<Run>& done = runs[i]) {
        count(std::move(*done));
      } else {
        // NOLINTNEXTLINE(readability-container-contains): that is C++23.
        const bool named = failures[i].find(plans[i].file) != std::string::npos;
        failures_.push_back(named ? failures[i] : plans[i].label() + ": " + failures[i]);
      }
    }
  }

  /// Shows `observer` every row's audio for a pair, and counts nothing. Returns the pair as scored.
  [[nodiscard]] Pair listen(const PairPlan& plan, const Observer& observer) const {
    Pair pair = plan.read();
    static_cast<void>(run(plan, pair, observer));
    align(pair);
    return pair;
  }

  /// Every row, from the best mean of `measure` down. Means over different pairs do not compare, so
  /// rows that failed on some come last.
  template <class Value = double>
  [[nodiscard]] std::vector<Standing> ranking(
      Value Scores::* measure = &Scores::weighted_sdr) const {
    Scores direction{1, 1, 1, -1, 1, 1, -1};
    return ranked({{}, {}, 0, direction.*measure > 0, measure});
  }

  /// All that was found, ranked by the measure with this key, with intervals against this row.
  /// \throws std::invalid_argument if there is no such measure or row.
  [[nodiscard]] Results results(std::string_view rank_by = "weighted_sdr",
                                std::string_view baseline = unprocessed) const {
    const auto measure = std::ranges::find(measures_, rank_by, &Measure::key);
    if (measure == measures_.end())
      kit::refuse("there is no measure \"" + std::string(rank_by) + "\"");
    const std::vector<Standing> standings = ranked(*measure);
    const auto row = std::ranges::find(standings, baseline, &Standing::name);
    if (row == standings.end())
      kit::refuse("there is no row \"" + std::string(baseline) + "\" for a baseline");
    const bool fair =
        std::all_of(rows_.begin() + 1, rows_.end(), [](const Row& r) { return r.fair; });
    return {measures_, *measure, *row, fair, standings, pairs_, failures_};
  }

 private:
  struct Timing {
    double audio_seconds = 0;
    double work_seconds = 0;
    double latency_ms = 0;
  };

  struct Row {
    std::string name;
    Entrant entrant{};
    Outputs outputs{};
    bool fair = false;
    Timing timing{};
  };

  struct Run {
    ScoredPair pair;
    std::vector<Timing> timings;
  };

  void require_new(const std::string& name, bool given, bool taken, const std::string& kind) const {
    if (!given) kit::refuse("the " + kind + " \"" + name + "\" is empty");
    if (!pairs_.empty()) kit::refuse("add every " + kind + " before the first pair");
    if (taken) kit::refuse("two " + kind + "s are named \"" + name + "\"");
  }

  Comparison& enter(Row row) {
    require_new(row.name, row.entrant || row.outputs,
                std::ranges::count(rows_, row.name, &Row::name) > 0, "entrant");
    rows_.push_back(std::move(row));
    return *this;
  }

  /// Codecs and resamplers pad the end a little, and a delay may lengthen or shorten it.
  static void require_length(const std::string& what, std::size_t length, std::ptrdiff_t delay,
                             const Pair& pair) {
    if (std::abs(static_cast<std::ptrdiff_t>(length) - std::ssize(pair.clean)) >
        std::abs(delay) + pair.sample_rate / 50) {
      kit::refuse(what + " has " + std::to_string(length) + " samples, but the clean one has " +
                  std::to_string(pair.clean.size()));
    }
  }

  /// Cuts a pair to the time that both signals cover. Returns the delay.
  static std::ptrdiff_t align(Pair& pair) {
    detail::require_audible("the clean signal", pair.clean);
    detail::require_audible("the noisy signal", pair.noisy);
    const std::ptrdiff_t delay = find_delay(pair.clean, pair.noisy, pair.sample_rate);
    require_length("the noisy signal", pair.noisy.size(), delay, pair);
    std::vector<float>& late = delay > 0 ? pair.noisy : pair.clean;
    late.erase(late.begin(), late.begin() + std::min(std::abs(delay), std::ssize(late)));
    pair.clean.resize(std::min(pair.clean.size(), pair.noisy.size()));
    pair.noisy.resize(pair.clean.size());
    return delay;
  }

  static std::vector<float> output_of(const Row& row, const PairPlan& plan, const Pair& pair,
                                      Timing& timing, double& delay_ms) {
    const double rate = pair.sample_rate;
    if (row.outputs) {
      const std::vector<float> given = row.outputs(plan, pair.sample_rate);
      detail::require_audible("its output", given);
      const std::ptrdiff_t delay = find_delay(pair.clean, given, pair.sample_rate);
      if (std::ssize(given) + std::abs(delay) + pair.sample_rate / 10 < std::ssize(pair.clean)) {
        require_length("its output", given.size(), delay, pair);
      }
      delay_ms = 1e3 * static_cast<double>(delay) / rate;
      return without_delay(given, delay, pair.clean.size());
    }
    const Denoiser denoiser = row.entrant(pair.sample_rate);
    const auto start = std::chrono::steady_clock::now();
    std::vector<float> enhanced = denoiser.enhance(pair.noisy);
    const std::chrono::duration<double> work = std::chrono::steady_clock::now() - start;
    timing = {static_cast<double>(pair.noisy.size()) / rate, work.count(),
              1e3 * static_cast<double>(denoiser.latency) / rate};
    return enhanced;
  }

  [[nodiscard]] Scores measured(const Pair& pair, std::span<const float> estimate) const {
    Scores scores = score(pair.clean, estimate, pair.sample_rate);
    for (const MeasureFunction& measure : own_measures_) {
      const double value = measure(pair.clean, estimate, pair.sample_rate);
      scores.own.push_back(kit::is_finite(static_cast<float>(value)) ? std::optional(value)
                                                                     : std::nullopt);
    }
    return scores;
  }

  [[nodiscard]] Run run(const PairPlan& plan, Pair pair, const Observer& observer) const {
    const double delay_ms = 1e3 * static_cast<double>(align(pair)) / pair.sample_rate;
    Run done{{plan, plan.snr_db.value_or(snr(pair.clean, pair.noisy))},
             std::vector<Timing>(rows_.size())};
    std::vector<PairResult>& results = done.pair.results;
    results.push_back({rows_[0].name, measured(pair, pair.noisy), {}, delay_ms});
    if (observer) observer(results[0], pair.noisy);
    for (std::size_t i = 1; i < rows_.size(); ++i) {
      PairResult& result = results.emplace_back(PairResult{rows_[i].name});
      std::vector<float> enhanced;
      result.failure = failure_of([&] {
        std::vector<float> output =
            output_of(rows_[i], plan, pair, done.timings[i], result.delay_ms);
        result.scores = measured(pair, output);
        enhanced = std::move(output);
      });
      if (observer) observer(result, enhanced);
    }
    return done;
  }

  void count(Run done) {
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      if (!done.pair.results[i].scores) continue;
      Timing& total = rows_[i].timing;
      total = {total.audio_seconds + done.timings[i].audio_seconds,
               total.work_seconds + done.timings[i].work_seconds,
               std::max(total.latency_ms, done.timings[i].latency_ms)};
    }
    pairs_.push_back(std::move(done.pair));
  }

  [[nodiscard]] Standing standing_of(std::size_t entry) const {
    const Timing& timing = rows_[entry].timing;
    Standing standing{.name = rows_[entry].name, .latency_ms = timing.latency_ms, .entry = entry};
    if (timing.audio_seconds > 0)
      standing.speed = timing.audio_seconds / std::max(timing.work_seconds, 1e-9);
    MeanScores means;
    for (const ScoredPair& pair : pairs_) {
      const PairResult& result = pair.results[entry];
      if (result.scores) {
        means.add(*result.scores);
      } else if (++standing.failed_pairs == 1) {
        standing.failure = result.failure;
      }
    }
    standing.mean = means.mean();
    standing.pairs = means.count();
    return standing;
  }

  [[nodiscard]] std::vector<Standing> ranked(const Measure& measure) const {
    const auto ahead = [&](const Standing& a, const Standing& b) {
      if (a.pairs != b.pairs) return a.pairs > b.pairs;
      return measure.higher_is_better ? measure.of(a.mean) > measure.of(b.mean)
                                      : measure.of(a.mean) < measure.of(b.mean);
    };
    std::vector<Standing> standings;
    standings.reserve(rows_.size());
    for (std::size_t entry = 0; entry < rows_.size(); ++entry)
      standings.push_back(standing_of(entry));
    std::ranges::stable_sort(standings, ahead);
    return standings;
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

  std::vector<Row> rows_{Row{std::string(unprocessed)}};
  std::vector<Measure> measures_ = built_in_measures();
  std::vector<MeasureFunction> own_measures_;
  std::vector<ScoredPair> pairs_;
  std::vector<std::string> failures_;
};

}  // namespace clarica
