#pragma once

#include <vector>

#include "clarica/estimator/concept.hpp"
#include "clarica/estimator/lane_cholesky.hpp"
#include "clarica/estimator/lane_problems.hpp"

namespace clarica {

/// Closed-form approximation of the MAP estimate (Hong et al. 2004, eq. 15).
///
/// Written as s = V (R + V)^-1 y with V = diag(prior variance at |y|): the same root as the
/// paper's form, but symmetric positive definite, and defined when a coefficient is zero.
class ApproximateMap {
 public:
  /// Makes the workspace.
  explicit ApproximateMap(const Setup& setup)
      : problems_(setup),
        cholesky_(problems_.size()),
        variance_(problems_.size()),
        speech_(problems_.size()) {}

  /// What eq. 15 multiplies y by when R is diagonal.
  template <PriorPolicy Prior>
  static Lanes gain(const Prior& prior, const Evidence& evidence) {
    const Lanes variance = prior.variance(evidence.magnitude, evidence.scale);
    return variance / (variance + evidence.noise_variance);
  }

  /// See EstimatorPolicy.
  template <PriorPolicy Prior>
  void estimate(const Prior& prior, const Batch& batch) {
    if (batch.correlation == nullptr) {
      batch.apply_gain([&](const Evidence& evidence) { return gain(prior, evidence); });
      return;
    }
    problems_.solve_each(batch, [&]() -> const std::vector<Lanes>& {
      for (Index i = 0; i < problems_.size(); ++i) {
        variance_[i] = prior.variance(problems_[i].magnitude, problems_[i].scale);
        speech_[i] = problems_[i].observed;
      }
      const float* const r = batch.correlation->data();
      cholesky_.factor([&](Index i, Index j) { return problems_.entry(r, i, j); },
                       variance_.data());
      cholesky_.solve(speech_.data());
      for (Index i = 0; i < problems_.size(); ++i) speech_[i] *= variance_[i];
      return speech_;
    });
  }

 private:
  detail::LaneProblems problems_;
  detail::LaneCholesky cholesky_;
  std::vector<Lanes> variance_;
  std::vector<Lanes> speech_;
};

}  // namespace clarica
