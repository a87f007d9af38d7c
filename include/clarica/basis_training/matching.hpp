#pragma once

#include <algorithm>

#include "clarica/model/model.hpp"
#include "clarica/trainer/whitening.hpp"

// A network reads each coefficient as the atom that it was trained with, so a new basis serves it
// only as far as the atoms agree.

namespace clarica::detail {

/// The share of a block's energy that must stay with the atoms that the network knows.
inline constexpr double least_agreement = 0.95;

/// The rows of `w`, each moved to the row of `known` that it resembles most, and given its sign.
template <class Matrix>
Matrix matched_to(const Matrix& known, const Matrix& w) {
  const Matrix overlap = known * w.transpose();
  Matrix open = overlap.cwiseAbs();
  Matrix matched(w.rows(), w.cols());
  for (Index left = w.rows(); left > 0; --left) {
    Index place = 0;
    Index row = 0;
    open.maxCoeff(&place, &row);
    matched.row(place) = (overlap(place, row) < 0 ? -1.0 : 1.0) * w.row(row);
    open.row(place).setConstant(-1);
    open.col(row).setConstant(-1);
  }
  return matched;
}

/// Turns each orthogonal block of `learned` toward that of `known`, no further than it must.
template <class Matrix>
void draw_toward(const LearnedBasis& known, LearnedBasis& learned) {
  const Index size = learned.demixing.rows();
  const Index columns = std::min(learned.demixing.cols(), known.demixing.cols());
  for (Index first = 0; first < columns; first += size) {
    const Matrix target = known.demixing.middleCols(first, size).template cast<double>();
    const Matrix own = matched_to(
        target, Matrix(learned.demixing.middleCols(first, size).template cast<double>()));
    Matrix w = own;
    for (double pull = 0.1;
         w.cwiseProduct(target).rowwise().sum().cwiseAbs2().mean() < least_agreement && pull < 100;
         pull *= 1.2) {
      w = nearest_orthogonal(Matrix(own + pull * target));
    }
    learned.demixing.middleCols(first, size) = w.template cast<float>();
    learned.mixing.middleCols(first, size) = w.transpose().template cast<float>();
  }
}

}  // namespace clarica::detail
