#pragma once

#include "clarica/prior/concept.hpp"

namespace clarica {

/// The generalised Gaussian prior (Kong et al. 2004, eqs. 1 to 3):
///
///     p(s) = omega(q) / sigma * exp(-c(q) |s / sigma|^q),   c(q) = (G(3/q) / G(1/q))^(q/2),
///
/// where G is the gamma function. q = 2 is Gaussian, q = 1 Laplacian, and speech has q < 1.
struct Ggm {
  /// log(q c(q)). It is so smooth that this least-squares polynomial is within 1e-4 of it.
  static Lanes log_slope(const Lanes& q) {
    Lanes sum = 6.566776e-6F * q - 2.1514877e-4F;
    for (const float term : {3.1881484e-3F, -3.0830504e-2F, -0.27333809F, 0.64773848F}) {
      sum = sum * q + term;
    }
    return sum;
  }

  /// c (m / sigma)^q.
  static Lanes penalty(const Lanes& m, const Scale& scale) {
    const Lanes& q = scale.exponent;
    return kit::clamped_exp(q * (m / scale.deviation).max(1e-30F).log() + log_slope(q)) / q;
  }

  /// sigma^q m^(2 - q) / (q c). The floor on m keeps it finite when q > 2.
  static Lanes variance(const Lanes& m, const Scale& scale) {
    const Lanes& q = scale.exponent;
    const Lanes floored = m.max(1e-7F * scale.deviation);
    return floored * floored *
           kit::clamped_exp(q * (scale.deviation / floored).log() - log_slope(q));
  }

  /// Kong's shrinkage function (eqs. 12 and 13), for any exponent.
  ///
  /// With s = m t and a = noise_variance / variance(m), eq. 13 is t + a t^(q - 1) = 1. The log of
  /// its left side is convex in u = log t, and nearly two straight lines. From their corner, three
  /// steps of Halley's method find the largest root to within 0.001. When q < 1 the cost is not
  /// convex, and that root must also beat s = 0.
  static Lanes shrink(const Lanes& m, const Lanes& noise_variance, const Scale& scale) {
    constexpr float least = -20;
    const Lanes& q = scale.exponent;
    const Lanes bend = q - 2.0F;
    const Lanes floored = m.max(1e-7F * scale.deviation);
    const Lanes log_a = (noise_variance / floored / floored).max(1e-30F).min(1e30F).log() +
                        q * (floored / scale.deviation).min(1e30F).log() + log_slope(q);
    Lanes u = (q - 1.0F).if_positive((-log_a / (q - 1.0F).max(1e-6F)).max(least).min(0.0F), 0);
    for (int step = 0; step < 3; ++step) {
      const Lanes ratio = kit::clamped_exp(log_a + bend * u);  // Of the second term to the first.
      const Lanes share = ratio / (1.0F + ratio);
      const Lanes value = u + (1.0F + ratio).log();
      const Lanes slope = (1.0F + bend * share).max(1e-6F);
      const Lanes curved = slope.square() - 0.5F * value * share * (1.0F - share) * bend.square();
      u = (u - value * slope / curved.max(0.5F * slope.square())).max(least).min(0.0F);
    }
    const Lanes t = u.exp();
    return (q * (1.0F - 0.5F * t) - (1.0F - t)).min(u - least).if_positive(m * t, 0);
  }
};

}  // namespace clarica
