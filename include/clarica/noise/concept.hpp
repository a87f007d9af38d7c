#pragma once

#include "clarica/policy.hpp"

namespace clarica {

/// A noise policy gives the noise covariance R in the ICA domain.
///
/// - `update(frame, variance)` writes the diagonal of R, which must be positive, without
/// allocating.
/// - `reset()` forgets the stream.
template <class T>
concept NoisePolicy = BuildsFromSetup<T> && requires(T noise, const Frame frame, Values variance) {
  noise.update(frame, variance);
  noise.reset();
};

/// A noise policy that also knows the rest of R. `correlation(blocks)` writes each block of R,
/// scaled to a unit diagonal, side by side. It is called only under `Setup::full_covariance`.
/// One that has a correlation only under some settings says so in
/// `static bool is_correlated(const Settings&)`.
template <class T>
concept CorrelatedNoisePolicy = NoisePolicy<T> && requires(const T noise, Eigen::MatrixXf blocks) {
  noise.correlation(blocks);
};

}  // namespace clarica
