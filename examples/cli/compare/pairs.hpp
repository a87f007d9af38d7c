#pragma once

#include <clarica/evaluation/comparison.hpp>
#include <vector>

#include "files/file_error.hpp"

namespace clarica::cli {

/// Pairs each noisy file with the clean one of the same name, extension aside. A file of either
/// kind that has no partner gets a plan that fails.
/// \throws FileError if either path has no audio, or no names match.
std::vector<PairPlan> plan_recorded_pairs(const fs::path& clean, const fs::path& noisy);

/// Mixes each clean file with each noise at each SNR.
/// \throws FileError if a path has no audio.
std::vector<PairPlan> plan_mixtures(const fs::path& clean, const std::vector<fs::path>& noises,
                                    const std::vector<double>& snrs_db);

/// Finds each pair's file in a folder of another program's outputs, by the same rule.
/// \throws FileError if the folder has no audio.
Outputs outputs_in(const fs::path& folder);

}  // namespace clarica::cli
