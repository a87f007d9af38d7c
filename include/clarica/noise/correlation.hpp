#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "clarica/policy.hpp"

namespace clarica::kit {

/// How far to believe correlations measured on some frames. An estimate from few frames leans
/// toward the identity, and a ridge keeps any estimate positive definite in float.
inline float correlation_belief(Index size, float frames) {
  const float doubt = static_cast<float>(size) / (frames + 1e-3F);
  return (1 - 1e-4F) / (1 + doubt * doubt);
}

/// A running mean of the outer products of each block of a frame, read out as correlations.
/// It is empty, and costs nothing, unless the setup asks for the full covariance.
class CorrelationTracker {
 public:
  /// `seconds` is the time constant.
  CorrelationTracker(const Setup& setup, float seconds)
      : size_(setup.layout.block_size),
        height_(divide_up(size_, lane_count)),
        memory_(setup.layout.frames_in(seconds)),
        seen_(setup.full_covariance ? setup.layout.blocks() : 0),
        sums_(seen_.size() * size_ * height_, Lanes(0)),
        y_(seen_.empty() ? 0 : height_, 0),
        unit_(y_.size(), 1) {}

  /// `trust(block)`, from 0 to 1, says how far that block holds noise alone. Coefficients count in
  /// units of the noise's deviation, so the level of the past does not outweigh the present.
  template <class Trust>
  CLARICA_FLATTEN void update(const Frame& frame, const float* variance, Trust trust) {
    for (Index block = 0; block < blocks(); ++block) {
      const float weight = trust(block);
      if (weight < 0.01F) continue;
      const Index first = block * size_;
      std::copy_n(frame.coefficients.data() + first, size_, y_.data()->data());
      std::copy_n(variance + first, size_, unit_.data()->data());
      for (Index i = 0; i < height_; ++i) y_[i] *= unit_[i].rsqrt();
      add(block, weight);
    }
  }

  /// Writes the correlations, as CorrelatedNoisePolicy has them.
  CLARICA_KERNEL void read(Eigen::MatrixXf& blocks_out) const {
    for (Index block = 0; block < blocks(); ++block) {
      const Lanes* const sums = &sums_[block * size_ * height_];
      const float belief = correlation_belief(size_, seen_[block]);
      float* const scale = unit_.data()->data();
      for (Index j = 0; j < size_; ++j)
        scale[j] = sums[j * height_ + j / lane_count][j % lane_count];
      for (Lanes& lanes : unit_) lanes = (belief / (lanes + 1e-12F)).sqrt();
      for (Index j = 0; j < size_; ++j) {
        for (Index i = 0; i < height_; ++i) y_[i] = scale[j] * unit_[i] * sums[j * height_ + i];
        std::copy_n(y_.data()->data(), size_, &blocks_out(0, block * size_ + j));
        blocks_out(j, block * size_ + j) = 1;
      }
    }
  }

  /// Forgets the stream.
  void reset() {
    std::fill(seen_.begin(), seen_.end(), 0.0F);
    std::fill(sums_.begin(), sums_.end(), Lanes(0));
  }

 private:
  [[nodiscard]] Index blocks() const { return static_cast<Index>(seen_.size()); }

  CLARICA_KERNEL void add(Index block, float weight) {
    seen_[block] = std::min(seen_[block] + weight, 1e6F);
    const float step = weight / std::min(seen_[block], memory_);
    Lanes* const sums = &sums_[block * size_ * height_];
    const float* const values = y_.data()->data();
    for (Index i = 0; i < height_; ++i) {
      const Lanes y = step * y_[i];
      for (Index j = 0; j < size_; ++j) {
        // The constant stops a silent coefficient's sums short of denormals.
        sums[j * height_ + i] = (1 - step) * sums[j * height_ + i] + (values[j] * y + 1e-25F);
      }
    }
  }

  Index size_;
  Index height_;
  float memory_;
  std::vector<float> seen_;
  std::vector<Lanes> sums_;
  mutable std::vector<Lanes> y_;  // These two are scratch.
  mutable std::vector<Lanes> unit_;
};

}  // namespace clarica::kit
