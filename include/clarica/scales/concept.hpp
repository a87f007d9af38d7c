#pragma once

#include "clarica/policy.hpp"

namespace clarica {

/// A scales policy says how large each speech coefficient is expected to be now.
///
/// - `update(frame, noise_variance, deviation, exponent)` writes the standard deviation sigma,
///   which must be positive, without allocating. It may suggest an exponent q from 0.25 to 8; left
///   alone, `exponent` holds the one fitted in training.
/// - `reset()` forgets the stream.
/// - `static constexpr float default_attenuation_db`, if present, is the maximum attenuation unless
///   the caller sets one.
///
/// It may also have any of these:
///
/// - `Index look_ahead() const`: `update` then answers for the frame that it saw so many calls ago.
///   Where a mute or a spike cuts the stream, the last frame is repeated until all are answered.
/// - `ConstValues mean() const`: the prior's mean for the lowest coefficients, in whole Lanes,
///   after each `update`. The estimator then works on what the mean leaves unexplained.
/// - `std::optional<float> voice_probability() const`, after each `update`.
template <class T>
concept ScalesPolicy =
    BuildsFromSetup<T> && requires(T scales, const Frame frame, ConstValues noise, Values out) {
      scales.update(frame, noise, out, out);
      scales.reset();
    };

}  // namespace clarica
