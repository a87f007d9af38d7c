#pragma once

#include <concepts>

#include "clarica/core/lane_tools.hpp"
#include "clarica/policy.hpp"

namespace clarica {

/// How large some speech coefficients are expected to be.
struct Scale {
  Lanes deviation;  ///< The standard deviation sigma.
  Lanes exponent;   ///< The exponent q of a generalised Gaussian. Other priors ignore it.
};

/// A prior says how a speech coefficient s is distributed, given its scale. At a magnitude m = |s|:
///
/// - `penalty(m, scale)` is -log p(m), less its value at zero;
/// - `variance(m, scale)` is m / penalty'(m), the variance of the Gaussian with the same slope.
///
/// It may also have `shrink(m, noise_variance, scale)`, a faster form of `clarica::shrink`, and
/// `static float deviation(const ComponentStatistics&)`, if its own fit of sigma is not the rms.
template <class T>
concept PriorPolicy = BuildsFromSetup<T> && requires(const T prior, Lanes m, Scale scale) {
  { prior.penalty(m, scale) } -> std::convertible_to<Lanes>;
  { prior.variance(m, scale) } -> std::convertible_to<Lanes>;
};

}  // namespace clarica
