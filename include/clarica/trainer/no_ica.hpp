#pragma once

#include "clarica/trainer/concept.hpp"

namespace clarica::detail {

/// A trainer that leaves a basis the DCT that it starts from, to show what ICA adds.
struct NoIca {
  static Demixing demix(const Eigen::MatrixXf& samples, const IterationCallback& /*callback*/) {
    return {Eigen::MatrixXd::Identity(samples.rows(), samples.rows()), {.converged = true}};
  }
};

}  // namespace clarica::detail
