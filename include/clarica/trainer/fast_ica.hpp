#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <numbers>
#include <vector>

#include "clarica/core/error.hpp"
#include "clarica/core/product.hpp"
#include "clarica/trainer/concept.hpp"
#include "clarica/trainer/whitening.hpp"

namespace clarica {

/// Symmetric FastICA with the contrast G(u) = 1 - (|u| + 1) exp(-|u|) (Hong et al. 2004, eq. 16).
///
/// From the identity, on whitened data z, it repeats W <- E[g(Wz) z'] - diag(E[g'(Wz)]) W and
/// orthogonalises, where g(u) = u exp(-|u|) and g'(u) = (1 - |u|) exp(-|u|). The objective is the
/// approximate negentropy: the sum over components of (E[G(u)] - E[G(Gaussian)])^2.
///
/// On speech that iteration creeps one way for a hundred steps. So each starts from further along
/// the last, for as long as the objective rises. The fixed points and the test for them are the
/// same.
struct FastIca {
  int max_iterations = 400;  ///< For each block.
  double tolerance = 1e-4;   ///< On the largest 1 - |cos| between a row of W and its last value.

  /// See TrainerPolicy.
  template <std::same_as<Eigen::MatrixXf> Samples>
  [[nodiscard]] Demixing demix(const Samples& samples,
                               const IterationCallback& callback = {}) const {
    using Matrix = kit::Whitened<Samples>::Matrix;
    kit::require_stopping_rule(max_iterations, tolerance);
    const kit::Whitened whitened(samples);
    Matrix w = Matrix::Identity(samples.rows(), samples.rows());
    Matrix last = w;
    double rises = 0;
    double most_momentum = 0.85;  // Setbacks lower it until it damps, which ends a cycle.
    TrainingReport report;
    do {
      const double before = report.objective;
      Matrix next = kit::nearest_orthogonal(step(whitened.data, w, report.objective));
      const Eigen::VectorXd cosines = next.cwiseProduct(w).rowwise().sum();
      report.converged = 1 - cosines.cwiseAbs().minCoeff() < tolerance;
      for (Index i = 0; i < w.rows(); ++i) next.row(i) *= std::copysign(1.0, cosines[i]);
      rises = report.objective > before && !report.converged ? rises + 1 : 0;
      if (rises == 0 && report.iterations > 5) most_momentum = std::max(most_momentum - 0.15, -0.4);
      const double momentum = std::min(rises / (rises + 3), most_momentum);
      w = kit::nearest_orthogonal(Matrix(next + momentum * (next - last)));
      last = next;
    } while (kit::next_iteration(report, max_iterations, callback));
    return {last * whitened.matrix, report};
  }

 private:
  static constexpr Index chunk = 100;  // Columns at a time: few enough to stay in the first cache.

  template <class Samples, class Matrix>
  static Matrix step(const Samples& z, const Matrix& w, double& objective) {
    // Rows are padded to whole Lanes, with zeros.
    const Index size = z.rows();
    const Index height = kit::divide_up(size, lane_count);
    Samples padded_w = Samples::Zero(height * lane_count, size);
    padded_w.topRows(size) = w.template cast<float>();
    std::vector<Lanes> g(chunk);
    Samples sums =
        Samples::Zero(padded_w.rows(), size + 2);  // Of g z', exp(-|u|) and |u| exp(-|u|).
    Matrix mean = Matrix::Zero(size, size + 2);
    for (Index first = 0; first < z.cols(); first += chunk) {
      const Index count = std::min(chunk, z.cols() - first);
      for (Index row = 0; row < padded_w.rows(); row += lane_count) {
        accumulate(&padded_w(row, 0), padded_w.rows(), &z(0, first), size, count, g.data(),
                   &sums(row, 0));
      }
      // Long sums go on in double.
      if (first % (32 * chunk) == 0 || first + count == z.cols()) {
        mean += sums.topRows(size).template cast<double>() / static_cast<double>(z.cols());
        sums.setZero();
      }
    }
    const double gaussian = std::sqrt(2 / std::numbers::pi);  // E[1 - G] of a Gaussian.
    objective = ((mean.col(size) + mean.col(size + 1)).array() - gaussian).square().sum();
    return mean.leftCols(size) - (mean.col(size) - mean.col(size + 1)).asDiagonal() * w;
  }

  /// Adds the sums for 16 rows of W over `count` columns of z. `w` and `sums` share `stride`.
  template <class Float>
  CLARICA_KERNEL static void accumulate(const Float* w, Index stride, const Float* z, Index size,
                                        Index count, Lanes* g, Float* sums) {
    using kit::load;
    constexpr std::size_t tile = kit::register_tile * 5 / 4;  // Suits Hong's 50 samples.
    const auto add = [=](Index k, const Lanes& sum) { kit::add_to(sums + k * stride, sum); };
    kit::multiply<tile>(
        0, count, size, [=](Index t, Index k) { return z[t * size + k]; },
        [=](Index k) { return load(w + k * stride); }, [=](Index t, const Lanes& u) { g[t] = u; });
    Lanes decay_sum = 0;
    Lanes magnitude_sum = 0;
    for (Index t = 0; t < count; ++t) {
      const Lanes decay = (-g[t].abs().min(60)).exp();
      decay_sum += decay;
      g[t] *= decay;
      magnitude_sum += g[t].abs();
    }
    kit::multiply<tile>(
        0, size, count, [=](Index k, Index t) { return z[t * size + k]; },
        [=](Index t) { return g[t]; }, add);
    add(size, decay_sum);
    add(size + 1, magnitude_sum);
  }
};

}  // namespace clarica
