#pragma once

#include <clarica/clarica.hpp>

/// Student's t: p(s) is proportional to (1 + s^2 / ((n - 2) sigma^2))^(-(n + 1) / 2).
struct StudentT {
  /// The degrees of freedom follow the exponent: 5 at q = 1, and nearly Gaussian at q = 2.
  static clarica::Lanes freedom(const clarica::Scale& scale) {
    return 2 + 3 / (2 - scale.exponent).max(0.02F).square();
  }

  static clarica::Lanes penalty(const clarica::Lanes& m, const clarica::Scale& scale) {
    const clarica::Lanes n = freedom(scale);
    return (n + 1) / 2 * (1 + (m / scale.deviation).square() / (n - 2)).log();
  }

  static clarica::Lanes variance(const clarica::Lanes& m, const clarica::Scale& scale) {
    const clarica::Lanes n = freedom(scale);
    return ((n - 2) * scale.deviation.square() + m.square()) / (n + 1);
  }
};
