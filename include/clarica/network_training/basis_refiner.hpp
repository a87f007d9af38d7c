#pragma once

#include "clarica/model/model.hpp"
#include "clarica/trainer/whitening.hpp"

namespace clarica::detail::net {

/// Turns the blocks of a basis down the gradient, and keeps them orthogonal. The gradient is mostly
/// chance, so it is gathered over many steps, and each angle moves by how sure its sign is.
class BasisRefiner {
 public:
  explicit BasisRefiner(const LearnedBasis& basis)
      : sum_(Eigen::ArrayXXf::Zero(lane_count, basis.demixing.cols())), squares_(sum_) {}

  /// Takes one step's gradient, as BasisGradient gives it.
  void add(const float* gradient) {
    for (Index first = 0; first < sum_.cols(); first += lane_count) {
      const auto block =
          Eigen::MatrixXf::Map(gradient + first * lane_count, lane_count, lane_count);
      const Eigen::ArrayXXf skew = block - block.transpose();
      sum_.middleCols(first, lane_count) += skew;
      squares_.middleCols(first, lane_count) += skew.square();
    }
  }

  /// `rate` is the share of the full learning rate.
  void turn(LearnedBasis& basis, float rate) {
    constexpr float largest_angle = 0.03F;
    // Three standard errors give half of that.
    const Eigen::ArrayXXf certainty = (sum_ / (3 * (squares_ + 1e-30F).sqrt())).cube();
    const Eigen::MatrixXf angles = -rate * largest_angle * certainty / (1 + certainty.abs());
    for (Index first = 0; first < sum_.cols(); first += lane_count) {
      auto block = basis.demixing.middleCols(first, lane_count);
      block = kit::nearest_orthogonal(
          Eigen::MatrixXf(block + angles.middleCols(first, lane_count) * block));
      basis.mixing.middleCols(first, lane_count) = block.transpose();
    }
    sum_.setZero();
    squares_.setZero();
  }

 private:
  Eigen::ArrayXXf sum_;
  Eigen::ArrayXXf squares_;
};

}  // namespace clarica::detail::net
