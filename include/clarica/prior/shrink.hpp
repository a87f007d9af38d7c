#pragma once

#include <initializer_list>

#include "clarica/prior/concept.hpp"

namespace clarica {
namespace detail {

/// Shrinkage from a prior's penalty and variance alone.
///
/// A heavy-tailed prior has up to two minima: a narrow one at or near zero, and a wide one nearer
/// m. A coarse grid brackets the wide one, bisection on the slope refines both, and the lower wins.
template <PriorPolicy Prior>
Lanes shrink_by_search(const Prior& prior, const Lanes& m, const Lanes& noise, const Scale& scale) {
  constexpr int grid = 16;
  constexpr int bisections = 14;
  const Lanes step = m / float{grid};
  Lanes best = 0;
  Lanes lowest = 1e30F;
  const auto consider = [&](const Lanes& s) {
    const Lanes penalty = prior.penalty(s, scale);
    const Lanes cost = ((m - s).square() / (2.0F * noise) + penalty).min(1e30F);
    best = (lowest - cost).if_positive(s, best);
    lowest = lowest.min(cost);
  };
  const auto refined = [&](Lanes low, Lanes high) {
    for (int i = 0; i < bisections; ++i) {
      const Lanes s = 0.5F * (low + high);
      const Lanes variance = prior.variance(s, scale);
      const Lanes past = s / m - variance / (variance + noise);
      low = past.if_positive(low, s);
      high = past.if_positive(s, high);
    }
    return 0.5F * (low + high);
  };

  for (int i = 1; i <= grid; ++i) consider(static_cast<float>(i) * step);
  const Lanes zero = 0;
  const Lanes wide = refined(best - step, (best + step).min(m));
  for (const Lanes& s : {wide, refined(zero, step), zero}) consider(s);
  return best;
}

}  // namespace detail

/// The proximal step of any prior: the s in [0, m] that minimises
/// (m - s)^2 / (2 noise_variance) + penalty(s), for m > 0 (Kong et al. 2004, eq. 11).
template <PriorPolicy Prior>
Lanes shrink(const Prior& prior, const Lanes& m, const Lanes& noise_variance, const Scale& scale) {
  if constexpr (requires { prior.shrink(m, noise_variance, scale); }) {
    return prior.shrink(m, noise_variance, scale);
  } else {
    return detail::shrink_by_search(prior, m, noise_variance, scale);
  }
}

}  // namespace clarica
