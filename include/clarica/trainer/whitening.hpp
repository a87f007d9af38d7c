#pragma once

#include <algorithm>
#include <cmath>

#include "clarica/core/eigen.hpp"
// After core/eigen.hpp, which must be the first to include Eigen.
#include <Eigen/LU>

// Training code is all templates, so that a program which only enhances does not compile it.

namespace clarica::kit {

/// Columns of training data taken at a time: few enough to stay in cache between two products.
inline constexpr Index training_chunk = 512;

/// The orthogonal matrix nearest to W, by the Newton-Schulz iteration (Higham 2008, chapter 8).
/// Like `inverse_root`, it spares every user's build the parsing of an eigenvalue solver.
template <class Matrix>
Matrix nearest_orthogonal(Matrix w) {
  const Matrix identity = Matrix::Identity(w.cols(), w.cols());
  w /= std::sqrt(Matrix(w.transpose() * w).norm()) + 1e-150;
  for (int i = 0; i < 100; ++i) {
    const Matrix error = identity - w.transpose() * w;
    w += Matrix(w * error) / 2;
    if (error.norm() < 1e-5) break;
  }
  return w;
}

/// C^(-1/2) of a covariance, after eigenvalues under `floor` times its norm are raised to that.
template <class Matrix>
Matrix inverse_root(const Matrix& covariance, double floor) {
  const Matrix identity = Matrix::Identity(covariance.rows(), covariance.rows());
  const double norm = covariance.norm() + 1e-30;
  // max(C, f) = f + (X + |X|) / 2 with X = C - f, and the orthogonal factor of X is its sign.
  const Matrix excess = covariance / norm - floor * identity;
  Matrix root = floor * identity + (excess + nearest_orthogonal(excess) * excess) / 2;
  Matrix inverse = identity;
  for (int i = 0; i < 100; ++i) {
    const Matrix half_error = (identity - inverse * root) / 2;
    root += Matrix(root * half_error);
    inverse += Matrix(half_error * inverse);
    if (half_error.norm() < 1e-5) break;
  }
  return inverse / std::sqrt(norm);
}

/// Training vectors with their mean removed and their covariance made the identity
/// (Kong et al. 2004, eqs. 14 and 15).
template <class Samples>
struct Whitened {
  /// In double.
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
    matrix = inverse_root(covariance, 1e-6);
    for (Index first = 0; first < count; first += training_chunk) {
      const Matrix x = matrix * centred(first);
      data.middleCols(first, x.cols()) = x.template cast<float>();
    }
  }

  Matrix matrix;  ///< What whitens them.
  Samples data;   ///< The result.
};

}  // namespace clarica::kit
