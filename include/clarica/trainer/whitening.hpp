#pragma once

#include <algorithm>

#include "clarica/core/eigen.hpp"
// After core/eigen.hpp, which must be the first to include Eigen.
#include <Eigen/Eigenvalues>

// Training code is all templates, so that a program which only enhances does not compile it.

namespace clarica::detail {

/// Columns of training data taken at a time: few enough to stay in cache between two products.
inline constexpr Index training_chunk = 512;

/// A power of a symmetric matrix. Eigenvalues under `floor` times the largest are raised to that.
template <class Matrix>
Matrix symmetric_power(const Matrix& matrix, double power, double floor) {
  const Eigen::SelfAdjointEigenSolver<Matrix> solver(matrix);
  const double least = std::max(floor * solver.eigenvalues().maxCoeff(), 1e-30);
  const Matrix scaled = solver.eigenvectors() *
                        solver.eigenvalues().array().max(least).pow(power).matrix().asDiagonal();
  return scaled * solver.eigenvectors().transpose();
}

/// (W W')^power W. A power of -1/2 gives the orthogonal matrix nearest to W, and -1 gives the
/// transpose of its inverse.
template <class Matrix>
Matrix gram_scaled(const Matrix& w, double power) {
  return symmetric_power(Matrix(w * w.transpose()), power, 1e-14) * w;
}

/// Training vectors with their mean removed and their covariance made the identity
/// (Kong et al. 2004, eqs. 14 and 15).
template <class Samples>
struct Whitened {
  using Matrix = Eigen::Matrix<double, Samples::RowsAtCompileTime, Samples::RowsAtCompileTime>;

  /// Directions 60 dB under the strongest hold little but rounding error, as in a tone or in
  /// upsampled speech. They are not raised further, which keeps W invertible in float.
  explicit Whitened(const Samples& samples) : data(samples.rows(), samples.cols()) {
    const Index count = samples.cols();
    const Eigen::VectorXd mean = samples.template cast<double>().rowwise().mean();
    const auto centred = [&](Index first) -> Matrix {
      const Index width = std::min(training_chunk, count - first);
      return samples.middleCols(first, width).template cast<double>().colwise() - mean;
    };
    Matrix covariance = Matrix::Zero(samples.rows(), samples.rows());
    for (Index first = 0; first < count; first += training_chunk) {
      const Matrix x = centred(first);
      covariance.noalias() += x * x.transpose() / static_cast<double>(count);
    }
    matrix = symmetric_power(covariance, -0.5, 1e-6);
    for (Index first = 0; first < count; first += training_chunk) {
      const Matrix x = matrix * centred(first);
      data.middleCols(first, x.cols()) = x.template cast<float>();
    }
  }

  Matrix matrix;
  Samples data;
};

}  // namespace clarica::detail
