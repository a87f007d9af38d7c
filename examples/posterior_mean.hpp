#pragma once

#include <clarica/clarica.hpp>

/// E[s | y] under any prior, by quadrature around a Gaussian approximation of the posterior.
struct PosteriorMean {
  static void estimate(const clarica::PriorPolicy auto& prior, const clarica::Batch& batch) {
    using clarica::Lanes;
    batch.apply_gain([&](const clarica::Evidence& e) -> Lanes {
      const auto cost = [&](const Lanes& s) -> Lanes {  // -log p(s | m), plus a constant.
        return (e.magnitude - s).square() / (2 * e.noise_variance) +
               prior.penalty(s.abs(), e.scale);
      };
      const Lanes variance = prior.variance(e.magnitude, e.scale);
      const Lanes wiener = variance / (variance + e.noise_variance);
      const Lanes centre = wiener * e.magnitude;
      const Lanes step = (wiener * e.noise_variance).sqrt() / 2;
      const Lanes offset = cost(centre);
      Lanes moment = 0;
      Lanes mass = 0;
      for (int i = -8; i <= 8; ++i) {
        const Lanes s = centre + static_cast<float>(i) * step;
        const Lanes weight = (offset - cost(s)).max(-30).min(30).exp();
        moment += weight * s;
        mass += weight;
      }
      return moment / mass / e.magnitude;
    });
  }
};
