#pragma once

#include <array>
#include <vector>

#include "clarica/core/error.hpp"
#include "clarica/estimator/block_inverse.hpp"
#include "clarica/estimator/lane_problems.hpp"
#include "clarica/estimator/ml_shrinkage.hpp"

namespace clarica {

/// The minimiser of (y - s)' R^-1 (y - s) / 2 + sum of penalties (Hong et al. 2004, eq. 11).
///
/// Plain iterative thresholding takes one step size for all coefficients, and crawls when the noise
/// is coloured. Here each coefficient takes its own exact step, 1 / Q(i, i) with Q = R^-1, and sees
/// those before it at once. Every step lowers the objective. For a convex prior (q >= 1) the limit
/// is the optimum; otherwise it is a local one, no worse than the ML shrinkage that it starts from.
///
/// Under pooling a coefficient's penalty is k^2 penalty(s / k), with k = |y| / m. So when R is
/// diagonal the result is that of MlShrinkage.
class IterativeThresholding {
 public:
  /// See EstimatorPolicy.
  static constexpr bool needs_full_covariance = true;

  /// Settings of IterativeThresholding.
  struct Settings {
    /// A problem is solved once no coefficient moves by this many noise deviations in a sweep.
    float tolerance = 1e-3F;
    int max_iterations = 50;  ///< The most sweeps, which bounds the time of a frame.
  };

  /// Makes the workspace.
  /// \throws std::invalid_argument if a setting is out of range.
  IterativeThresholding(const Setup& setup, const Settings& settings)
      : settings_(settings),
        problems_(setup),
        inverse_(problems_.size(), setup.layout.blocks()),
        gathered_(setup.layout.blocks() > 1 ? problems_.size() * problems_.size() : 0),
        coefficients_(problems_.size()),
        noise_(problems_.size()),
        speech_(problems_.size()) {
    kit::require_stopping_rule(settings.max_iterations, settings.tolerance);
  }

  /// See EstimatorPolicy.
  template <PriorPolicy Prior>
  void estimate(const Prior& prior, const Batch& batch) {
    if (batch.correlation == nullptr) {
      MlShrinkage::estimate(prior, batch);
      return;
    }
    const float* const precision = inverse_.invert(batch.correlation->data());
    problems_.solve_each(batch, [&]() -> const std::vector<Lanes>& {
      start(prior, precision);
      // A solved lane stands still, so no problem's result depends on its neighbours.
      Lanes active = 1;
      for (int i = 0; i < settings_.max_iterations && active.sum() > 0; ++i) {
        active = (sweep(prior, precision, active) - settings_.tolerance).if_positive(active, 0);
      }
      return speech_;
    });
  }

 private:
  struct Coefficient {
    Lanes step;     // 1 / Q(i, i): the noise variance, given all the others' noise.
    Lanes pooling;  // k
    Lanes target;   // What was last thresholded.
  };

  template <PriorPolicy Prior>
  void start(const Prior& prior, const float* precision) {
    const Index size = problems_.size();
    for (Index i = 0; i < size; ++i) {
      const Evidence& e = problems_[i];
      const Lanes step = 1.0F / problems_.entry(precision, i, i);
      for (Index j = 0; j < size && !gathered_.empty(); ++j) {
        gathered_[i * size + j] = problems_.entry(precision, j, i);
      }
      coefficients_[i] = {step, (e.observed.abs() / e.magnitude).max(1e-4F), 1e30F};
      speech_[i] = threshold(prior, i, e.observed, e.noise_variance);
      noise_[i] = e.observed - speech_[i];
    }
  }

  template <PriorPolicy Prior>
  [[nodiscard]] Lanes threshold(const Prior& prior, Index i, const Lanes& target,
                                const Lanes& step) const {
    const Lanes m = (target.abs() / coefficients_[i].pooling).max(1e-12F);
    return target * (shrink(prior, m, step, problems_[i].scale) / m);
  }

  /// In four running sums, since one would wait on itself.
  template <class Entry>
  static Lanes dot(const Entry* a, const Lanes* b, Index size) {
    std::array<Lanes, 4> sums{0, 0, 0, 0};
    Index j = 0;
    for (; j + 4 <= size; j += 4) {
      CLARICA_UNROLL
      for (Index k = 0; k < 4; ++k) sums[k] = multiply_add(a[j + k], b[j + k], sums[k]);
    }
    for (; j < size; ++j) sums[0] = multiply_add(a[j], b[j], sums[0]);
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
  }

  /// Returns the largest move in each lane, less what rounding explains.
  template <PriorPolicy Prior>
  CLARICA_FLATTEN Lanes sweep(const Prior& prior, const float* precision, const Lanes& active) {
    const Index size = problems_.size();
    Lanes largest = 0;
    for (Index i = 0; i < size; ++i) {
      const Lanes& y = problems_[i].observed;
      noise_[i] = 0;  // So that the sum is over the others.
      const Lanes pull = gathered_.empty() ? dot(precision + i * size, noise_.data(), size)
                                           : dot(&gathered_[i * size], noise_.data(), size);
      Coefficient& c = coefficients_[i];
      const Lanes target = y + c.step * pull;
      // Thresholding is most of the work, and late sweeps leave most targets where they were.
      const Lanes moved =
          ((target - c.target).abs() - settings_.tolerance / 2).if_positive(active, 0);
      if (moved.sum() > 0) {
        const Lanes speech = moved.if_positive(threshold(prior, i, target, c.step), speech_[i]);
        largest = largest.max((speech - speech_[i]).abs() - 1e-6F * y.abs());
        c.target = moved.if_positive(target, c.target);
        speech_[i] = speech;
      }
      noise_[i] = y - speech_[i];
    }
    return largest;
  }

  Settings settings_;
  detail::LaneProblems problems_;
  detail::BlockInverse inverse_;
  std::vector<Lanes>
      gathered_;  // Each lane's Q. Empty when all share one, which then stays in cache.
  std::vector<Coefficient> coefficients_;
  std::vector<Lanes> noise_;
  std::vector<Lanes> speech_;
};

}  // namespace clarica
