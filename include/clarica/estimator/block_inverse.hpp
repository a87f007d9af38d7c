#pragma once

#include <algorithm>
#include <cstring>
#include <vector>

#include "clarica/core/lane_tools.hpp"

namespace clarica::detail {

/// Inverts small positive definite blocks by Gauss-Jordan elimination. Eigen's decompositions
/// allocate at run-time sizes, which the real-time path may not.
class BlockInverse {
 public:
  BlockInverse(Index size, Index blocks)
      : size_(size),
        height_(divide_up(size, lane_count)),
        work_((size + 1) * height_, Lanes(0)),
        inverses_(size * size * blocks),
        inverted_(inverses_.size()) {}

  /// Returns the inverses, side by side like the blocks. Given noise never changes, and gated noise
  /// stands still during speech, so the last answer often serves again.
  CLARICA_FLATTEN const float* invert(const float* blocks) {
    if (std::memcmp(blocks, inverted_.data(), inverted_.size() * sizeof(float)) == 0)
      return inverses_.data();
    std::copy_n(blocks, inverted_.size(), inverted_.begin());
    for (std::size_t first = 0; first < inverses_.size(); first += size_ * size_) {
      for (Index j = 0; j < size_; ++j) std::copy_n(blocks + first + j * size_, size_, column(j));
      for (Index k = 0; k < size_; ++k) eliminate(k);
      for (Index j = 0; j < size_; ++j)
        std::copy_n(column(j), size_, &inverses_[first + j * size_]);
    }
    return inverses_.data();
  }

 private:
  float* column(Index j) { return work_[j * height_].data(); }

  void eliminate(Index k) {
    // Column k is set aside and replaced by a unit vector, so that one update serves every column.
    Lanes* const pivots = &work_[size_ * height_];
    const float reciprocal = 1 / std::max(column(k)[k], 1e-7F);
    std::copy_n(&work_[k * height_], height_, pivots);
    std::fill_n(&work_[k * height_], height_, Lanes(0));
    column(k)[k] = 1;
    column(size_)[k] -= 1;
    for (Index j = 0; j < size_; ++j) {
      const float factor = column(j)[k] * reciprocal;
      for (Index i = 0; i < height_; ++i) work_[j * height_ + i] -= factor * pivots[i];
    }
  }

  Index size_;
  Index height_;
  std::vector<Lanes> work_;
  std::vector<float> inverses_;
  std::vector<float> inverted_;
};

}  // namespace clarica::detail
