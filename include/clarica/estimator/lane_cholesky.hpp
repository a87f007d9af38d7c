#pragma once

#include <vector>

#include "clarica/core/product.hpp"

namespace clarica::detail {

/// Factors R + D = L L' for a diagonal D, with a different matrix in each lane.
///
/// One small factorisation is a chain of dependent steps that leaves the vector units idle;
/// sixteen side by side take little longer than one.
class LaneCholesky {
 public:
  explicit LaneCholesky(Index size) : size_(size), lower_(size * (size + 1) / 2), start_(size) {
    for (Index j = 0; j < size; ++j) start_[j] = j * size - j * (j + 1) / 2;
  }

  /// `entry(i, j)` gives R.
  template <class Entry>
  CLARICA_FLATTEN void factor(Entry entry, const Lanes* diagonal) {
    for (Index j = 0; j < size_; ++j) {
      Lanes* const out = column(j);
      multiply(
          j, size_, j, [&](Index i, Index k) -> const Lanes& { return column(k)[i]; },
          [&](Index k) { return column(k)[j]; },
          [&](Index i, const Lanes& sum) { out[i] = entry(i, j) - sum; });
      out[j] += diagonal[j];
      const Lanes inverse = 1.0F / out[j].max(smallest_pivot).sqrt();
      out[j] = inverse;
      for (Index i = j + 1; i < size_; ++i) out[i] *= inverse;
    }
  }

  /// x becomes (R + D)^-1 x.
  CLARICA_FLATTEN void solve(Lanes* x) const {
    for (Index j = 0; j < size_; ++j) {
      const Lanes* const l = column(j);
      const Lanes solved = x[j] *= l[j];
      for (Index i = j + 1; i < size_; ++i) x[i] -= l[i] * solved;
    }
    for (Index j = size_ - 1; j >= 0; --j) {
      const Lanes* const l = column(j);
      Lanes rest = x[j];
      for (Index i = size_ - 1; i > j; --i) rest -= l[i] * x[i];
      x[j] = rest * l[j];
    }
  }

 private:
  static constexpr float smallest_pivot = 1e-7F;

  /// Indexed by row, from j down. The diagonal entry holds its reciprocal.
  Lanes* column(Index j) { return lower_.data() + start_[j]; }
  [[nodiscard]] const Lanes* column(Index j) const { return lower_.data() + start_[j]; }

  Index size_;
  std::vector<Lanes> lower_;
  std::vector<Index> start_;
};

}  // namespace clarica::detail
