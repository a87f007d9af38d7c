#pragma once

#include <string>
#include <utility>
#include <vector>

#include "compare/results.hpp"
#include "recipe.hpp"

namespace clarica::cli {

/// The systems that are compared, under the command line's names.
class Contest {
 public:
  /// Enters every preset, then `preset` with every prior and estimator, and with each model.
  /// \throws FileError if a model cannot be used.
  Contest(std::string preset, const std::vector<fs::path>& models);

  /// Scores every system on every pair that can be read, and shows progress.
  [[nodiscard]] Results run(const std::vector<PairPlan>& plans, const std::string& rank_by) const;

  /// A few pairs, from the noisiest to the cleanest, with what the best system makes of them.
  [[nodiscard]] std::vector<Example> examples(const Results& results) const;

 private:
  std::string preset_;
  std::vector<std::pair<std::string, EngineFactory>> systems_;
};

}  // namespace clarica::cli
