#pragma once

#include "clarica/estimator/concept.hpp"
#include "clarica/prior/shrink.hpp"

namespace clarica {

/// Maximum-likelihood shrinkage of each coefficient alone (Kong et al. 2004, eqs. 11 to 13).
///
/// The shrinkage function h acts as the gain h(m) / m at the pooled magnitude m, which is the
/// paper's h(y) when m = |y|. Correlation in the noise is ignored.
struct MlShrinkage {
  /// See EstimatorPolicy.
  template <PriorPolicy Prior>
  static void estimate(const Prior& prior, const Batch& batch) {
    batch.apply_gain([&](const Evidence& e) -> Lanes {
      return shrink(prior, e.magnitude, e.noise_variance, e.scale) / e.magnitude;
    });
  }
};

}  // namespace clarica
