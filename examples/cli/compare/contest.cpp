#include "compare/contest.hpp"

#include <algorithm>
#include <clarica/evaluation/tables.hpp>
#include <memory>

#include "compare/pairs.hpp"
#include "recipe.hpp"

namespace clarica::cli {
namespace {

Entrant entrant_for(const Recipe& recipe) {
  return [engines = EngineFactory(recipe)](int sample_rate) {
    const std::shared_ptr<Engine> engine = engines.make(sample_rate, 1);
    return Denoiser{[engine](std::span<const float> noisy) { return engine->enhance(noisy); },
                    engine->latency()};
  };
}

/// Evenly through the SNRs, and at each the nearest pair that repeats the least of those before.
std::vector<const ScoredPair*> unlike_pairs(const Results& results) {
  std::vector<const ScoredPair*> left;
  left.reserve(results.pairs.size());
  for (const ScoredPair& pair : results.pairs) left.push_back(&pair);
  std::ranges::sort(left, {}, [](const ScoredPair* p) { return std::pair(p->input_snr_db, p); });
  std::vector<const ScoredPair*> chosen;
  for (std::size_t sixths = 1; sixths < 6 && !left.empty(); sixths += 2) {
    const double wanted = left[left.size() * sixths / 6]->input_snr_db;
    // Where no noise is named, files that start alike mostly share one, or a talker.
    const auto kind = [](const PairPlan& plan) {
      return plan.noise.empty() ? plan.file.substr(0, plan.file.find_first_of("_-/ ")) : plan.noise;
    };
    const auto best = std::ranges::min_element(left, {}, [&](const ScoredPair* pair) {
      int repeats = 0;
      for (const ScoredPair* other : chosen) {
        repeats += (other->plan.file == pair->plan.file ? 1 : 0) +
                   (kind(other->plan) == kind(pair->plan) ? 1 : 0);
      }
      return std::pair(repeats, std::abs(pair->input_snr_db - wanted));
    });
    chosen.push_back(*best);
    left.erase(best);
  }
  return chosen;
}

}  // namespace

Comparison make_comparison(const Entries& entries) {
  Comparison comparison;
  for (const std::string_view name : preset_names) {
    if (!entries.fair)
      comparison.add(std::string(name), entrant_for({.preset = std::string(name)}));
  }
  for (const std::string_view prior : prior_names) {
    for (const std::string_view estimator : estimator_names) {
      Recipe recipe{entries.preset, std::string(prior), std::string(estimator)};
      const std::string name = recipe.prior + " + " + recipe.estimator;
      if (entries.fair) {
        recipe.preset = "light";
        recipe.max_attenuation_db = unlimited_attenuation_db;
        recipe.neutral_scales = true;
        comparison.add(name, FairEntrant{entrant_for(recipe)});
      } else {
        comparison.add(name, entrant_for(recipe));
      }
    }
  }
  for (const fs::path& model : entries.models) {
    comparison.add("model " + model.string(),
                   entrant_for({.preset = entries.preset, .model = model}));
  }
  for (const auto& [name, folder] : entries.systems)
    comparison.add_outputs(name, outputs_in(folder));
  return comparison;
}

std::vector<Example> choose_examples(const Comparison& comparison, const Results& results) {
  const std::vector<Standing> rows = detail::distinct_rows(results);
  std::vector<Example> examples;
  for (const ScoredPair* scored : unlike_pairs(results)) {
    std::vector<std::vector<float>> outputs;
    // No rate is higher than this, so it is the most that is kept of a long pair.
    constexpr std::size_t most = example_seconds * max_sample_rate;
    Pair pair =
        comparison.listen(scored->plan, [&](const PairResult&, std::span<const float> audio) {
          outputs.emplace_back(audio.begin(),
                               audio.begin() + std::min<std::ptrdiff_t>(std::ssize(audio), most));
        });
    Example example{scored->plan.label(), pair.sample_rate, {}};
    for (const Standing& row : rows) {
      if (!outputs[row.entry].empty())
        example.clips.push_back({row.name, std::move(outputs[row.entry]), row.entry == 0});
    }
    example.clips.push_back({"clean", std::move(pair.clean), false});
    for (Example::Clip& clip : example.clips) {
      clip.samples.resize(std::min(clip.samples.size(), example_seconds * pair.sample_rate));
    }
    examples.push_back(std::move(example));
  }
  return examples;
}

}  // namespace clarica::cli
