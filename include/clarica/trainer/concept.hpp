#pragma once

#include <concepts>
#include <functional>

#include "clarica/core/lane_tools.hpp"

namespace clarica {

/// How training went.
struct TrainingReport {
  bool converged = false;  ///< Whether every block met the trainer's tolerance.
  bool cancelled = false;  ///< Whether the callback stopped it.
  int iterations = 0;      ///< The most that any block took.
  double objective = 0;    ///< What the trainer maximises, summed over the blocks.
};

/// A trainer's answer for one block.
struct Demixing {
  Eigen::MatrixXd matrix;  ///< W, whitening included.
  TrainingReport report;   ///< How it was found.
};

/// Called after each iteration with the report so far. It returns false to cancel.
using IterationCallback = std::function<bool(const TrainingReport&)>;

/// A trainer finds a demixing matrix: `demix(samples, callback)` takes one training vector in each
/// column. Its settings are its public members.
template <class T>
concept TrainerPolicy =
    std::default_initializable<T> &&
    requires(const T trainer, const Eigen::MatrixXf samples, const IterationCallback callback) {
      { trainer.demix(samples, callback) } -> std::convertible_to<Demixing>;
    };

namespace kit {

/// Counts an iteration and tells the callback. Returns whether to go on.
inline bool next_iteration(TrainingReport& report, int limit, const IterationCallback& callback) {
  ++report.iterations;
  report.cancelled = callback && !callback(report);
  return !report.converged && !report.cancelled && report.iterations < limit;
}

}  // namespace kit
}  // namespace clarica
