#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "clarica/estimator/concept.hpp"

namespace clarica::detail {

/// Up to 16 of a batch's problems, turned so that each fills one lane, in units of each
/// coefficient's noise deviation. In those units R is the correlation, and nothing has a level.
class LaneProblems {
 public:
  explicit LaneProblems(const Setup& setup)
      : evidence_(setup.full_covariance ? setup.layout.block_size : 0), unit_(evidence_.size()) {}

  /// For each group of problems, calls `solve()`, which returns the speech in the same units.
  template <class Solve>
  void solve_each(const Batch& batch, Solve solve) {
    const Index count = batch.frames * batch.layout.blocks();
    for (Index first = 0; first < count; first += lane_count) {
      const Index used = std::min(lane_count, count - first);
      gather(batch, first, used);
      const std::vector<Lanes>& speech = solve();
      for (Index i = 0; i < size(); ++i) {
        const Lanes values = speech[i] * unit_[i];
        for (Index lane = 0; lane < used; ++lane) batch.speech[offset_[lane] + i] = values[lane];
      }
    }
  }

  [[nodiscard]] Index size() const { return static_cast<Index>(evidence_.size()); }

  /// Coefficient i of each problem. Its noise variance is 1.
  const Evidence& operator[](Index i) const { return evidence_[i]; }

  /// Entry (i, j) of each problem's block, from blocks that lie side by side.
  [[nodiscard]] Lanes entry(const float* blocks, Index i, Index j) const {
    const float* const first = blocks + j * size() + i;
    return one_block_ ? Lanes(*first) : pick(first, block_);
  }

 private:
  using Offsets = std::array<Index, lane_count>;

  static Lanes pick(const float* from, const Offsets& offsets) {
    Lanes lanes;
    CLARICA_UNROLL
    for (Index lane = 0; lane < lane_count; ++lane) lanes[lane] = from[offsets[lane]];
    return lanes;
  }

  CLARICA_FLATTEN void gather(const Batch& batch, Index first, Index used) {
    const Index blocks = batch.layout.blocks();
    one_block_ = blocks == 1;
    for (Index lane = 0; lane < lane_count; ++lane) {
      const Index problem = first + std::min(lane, used - 1);  // Spare lanes repeat the last.
      offset_[lane] = problem / blocks * padded(batch.layout.size) + problem % blocks * size();
      block_[lane] = problem % blocks * size() * size();
    }
    for (Index i = 0; i < size(); ++i) {
      unit_[i] = pick(batch.noise_variance + i, offset_).sqrt();
      const auto scaled = [&](const float* from) -> Lanes {
        return pick(from + i, offset_) / unit_[i];
      };
      evidence_[i] = {scaled(batch.observed),
                      scaled(batch.magnitude),
                      Lanes(1),
                      {scaled(batch.deviation), pick(batch.exponent + i, offset_)}};
    }
  }

  std::vector<Evidence> evidence_;
  std::vector<Lanes> unit_;
  Offsets offset_{};
  Offsets block_{};
  bool one_block_ = false;
};

}  // namespace clarica::detail
