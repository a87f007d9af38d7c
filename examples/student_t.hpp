#pragma once

#include <clarica/clarica.hpp>

/// Student's t: p(s) is proportional to (1 + s^2 / ((n - 2) sigma^2))^(-(n + 1) / 2).
struct StudentT {
  static constexpr float n = 5;  // Degrees of freedom. Fewer give heavier tails.

  static clarica::Lanes penalty(const clarica::Lanes& m, const clarica::Scale& scale) {
    return (n + 1) / 2 * (1 + (m / scale.deviation).square() / (n - 2)).log();
  }

  static clarica::Lanes variance(const clarica::Lanes& m, const clarica::Scale& scale) {
    return ((n - 2) * scale.deviation.square() + m.square()) / (n + 1);
  }
};
