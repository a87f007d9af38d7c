#pragma once

#include <numbers>

#include "clarica/prior/concept.hpp"

namespace clarica {

/// The Laplacian prior p(s) = exp(-|s| / lambda) / (2 lambda) (Hong et al. 2004, eq. 6),
/// whose standard deviation is sqrt(2) lambda.
struct Laplacian {
  /// m / lambda.
  static Lanes penalty(const Lanes& m, const Scale& scale) { return m / lambda(scale); }

  /// lambda m.
  static Lanes variance(const Lanes& m, const Scale& scale) { return m * lambda(scale); }

  /// The soft threshold.
  static Lanes shrink(const Lanes& m, const Lanes& noise_variance, const Scale& scale) {
    return (m - noise_variance / lambda(scale)).max(0.0F);
  }

  /// The maximum-likelihood fit: lambda is the mean magnitude (eq. 19).
  static float deviation(const ComponentStatistics& statistics) {
    return std::numbers::sqrt2_v<float> * statistics.mean_magnitude;
  }

 private:
  static Lanes lambda(const Scale& scale) {
    return scale.deviation * (std::numbers::sqrt2_v<float> / 2);
  }
};

}  // namespace clarica
