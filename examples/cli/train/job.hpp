#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/variants.hpp"
#include "files/file_error.hpp"

namespace clarica::cli {

/// What `clarica train` is asked to do.
struct TrainingJob {
  enum class Trainer : std::uint8_t { fastica, natural_gradient, none };

  std::vector<fs::path> speech;
  std::vector<fs::path> voices;
  std::vector<fs::path> noise;
  std::vector<fs::path> rooms;
  fs::path output;
  fs::path model;
  std::optional<Trainer> trainer;
  std::string preset = "default";
  std::string prior = "ggm";
  std::string estimator = "approximate-map";
  std::optional<int> steps;
  std::uint64_t seed = 1;
  int threads = 0;
  bool dense = false;
  bool noisy = false;
  bool from_scratch = false;
  bool refine_basis = false;
  bool force = false;
};

inline constexpr int fine_tuning_steps = 2000;
inline constexpr int from_scratch_steps = 60000;

CLARICA_DECLARE_VARIANTS(void run_training(const TrainingJob& job))

/// Trains, reports on standard error, and writes the model.
inline void run_training(const TrainingJob& job) { CLARICA_BEST_VARIANT(run_training)(job); }

}  // namespace clarica::cli
