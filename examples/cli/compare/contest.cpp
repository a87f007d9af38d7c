#include "compare/contest.hpp"

#include <algorithm>
#include <memory>
#include <set>

#include "files/progress.hpp"

namespace clarica::cli {
namespace {

Entrant entrant_for(const EngineFactory& engines) {
  return [&engines](int sample_rate) {
    const std::shared_ptr<Engine> engine = engines.make(sample_rate, 1);
    return Denoiser{[engine](std::span<const float> noisy) { return engine->enhance(noisy); },
                    engine->latency()};
  };
}

std::vector<Standing> ranking_by(const Comparison& comparison, const std::string& key) {
  if (key == "stoi") return comparison.ranking(&Scores::stoi);
  if (key == "snr") return comparison.ranking(&Scores::snr);
  if (key == "segmental_snr") return comparison.ranking(&Scores::segmental_snr);
  if (key == "itakura_distance") return comparison.ranking(&Scores::itakura_distance);
  return comparison.ranking(&Scores::si_sdr);
}

}  // namespace

Contest::Contest(std::string preset, const std::vector<fs::path>& models)
    : preset_(std::move(preset)) {
  for (const std::string_view name : preset_names) {
    systems_.emplace_back(name, Recipe{.preset = std::string(name)});
  }
  for (const std::string_view prior : prior_names) {
    for (const std::string_view estimator : estimator_names) {
      const Recipe recipe{preset_, std::string(prior), std::string(estimator)};
      systems_.emplace_back(recipe.prior + " + " + recipe.estimator, recipe);
    }
  }
  for (const fs::path& model : models) {
    systems_.emplace_back("model " + model.string(), Recipe{.preset = preset_, .model = model});
  }
}

Results Contest::run(const std::vector<PairPlan>& plans, const std::string& rank_by) const {
  Comparison comparison;
  for (const auto& [name, engines] : systems_) comparison.add(name, entrant_for(engines));
  Results results{.ranked_by = rank_by, .preset = preset_};
  Progress progress;
  for (std::size_t i = 0; i < plans.size(); ++i) {
    const PairPlan& plan = plans[i];
    double rows_done = 0;
    const auto show = [&](const PairResult& /*result*/, std::span<const float> /*enhanced*/) {
      const double share = ++rows_done / static_cast<double>(systems_.size() + 1);
      progress.show(
          (static_cast<double>(i) + share) / static_cast<double>(plans.size()),
          std::to_string(i + 1) + "/" + std::to_string(plans.size()) + " " + plan.label());
    };
    try {
      const Pair pair = plan.read();
      const double input_snr_db = plan.snr_db.value_or(snr(pair.clean, pair.noisy));
      results.pairs.push_back(
          {plan, input_snr_db,
           comparison.score_pair(pair.clean, pair.noisy, pair.sample_rate, show)});
      continue;
    } catch (const FileError& error) {
      results.failures.emplace_back(error.what());
    } catch (const std::exception& error) {
      results.failures.push_back(plan.label() + ": " + error.what());
    }
    progress.message("clarica: " + results.failures.back());
  }
  results.ranking = ranking_by(comparison, rank_by);
  return results;
}

std::vector<Example> Contest::examples(const Results& results) const {
  std::vector<const ScoredPair*> sorted;
  sorted.reserve(results.pairs.size());
  for (const ScoredPair& pair : results.pairs) sorted.push_back(&pair);
  std::ranges::sort(sorted, {}, [](const ScoredPair* p) { return std::pair(p->input_snr_db, p); });

  const Standing& best =
      results.ranking[results.ranking[0].name == Comparison::unprocessed ? 1 : 0];
  const EngineFactory& engines =
      std::ranges::find(systems_, best.name, &decltype(systems_)::value_type::first)->second;
  std::vector<Example> examples;
  if (sorted.empty() || best.failed_pairs > 0) return examples;
  for (const std::size_t i :
       std::set{sorted.size() / 6, sorted.size() / 2, sorted.size() * 5 / 6}) {
    Pair pair = sorted[i]->plan.read();
    std::vector<float> enhanced = engines.make(pair.sample_rate, 1)->enhance(pair.noisy);
    const std::size_t length = std::min(enhanced.size(), std::size_t{10} * pair.sample_rate);
    for (std::vector<float>* signal : {&pair.clean, &pair.noisy, &enhanced}) {
      signal->resize(length);
      signal->shrink_to_fit();
    }
    examples.push_back({sorted[i]->plan.label(), best.name, std::move(pair), std::move(enhanced)});
  }
  return examples;
}

}  // namespace clarica::cli
