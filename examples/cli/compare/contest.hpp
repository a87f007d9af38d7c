#pragma once

#include <clarica/evaluation/comparison.hpp>
#include <string>
#include <vector>

#include "compare/page.hpp"
#include "files/file_error.hpp"

namespace clarica::cli {

/// What `clarica compare` is asked to rank.
struct Entries {
  std::string preset = "default";  ///< Whose prior, estimator and model are varied.
  bool fair = false;               ///< Only each prior with each estimator, on neutral scales.
  std::vector<fs::path> models;
  std::vector<std::pair<std::string, fs::path>> systems;  ///< Folders of other programs' outputs.
};

/// Enters them, under the command line's names.
/// \throws FileError if a model or a folder cannot be used.
Comparison make_comparison(const Entries& entries);

/// A few pairs, as unlike in sentence, noise and SNR as there are, with every system's audio.
std::vector<Example> choose_examples(const Comparison& comparison, const Results& results);

}  // namespace clarica::cli
