#pragma once

#include "clarica/network_training.hpp"
#include "signals.hpp"

namespace clarica::test {

namespace net = detail::net;

inline detail::Mixture short_mixture(int rate, Index length) {
  const Signal clean = scaled(View(speech(rate)).subspan(rate / 4, length), 15);
  const Signal noisy = sum(clean, brown_noise(clean.size(), 0.3F));
  const detail::Signal aligned(clean.begin(), clean.end());
  return {rate, aligned, aligned, {noisy.begin(), noisy.end()}};
}

/// Everything that the default's shape lacks.
inline Model tiny_model() {
  using enum NetworkFeature::Kind;
  return Model(
      SubbandBasis::untrained(16000, 32),
      {{.band_centres = spaced_bands(32, 100, 11980),
        .features = {{snr, 1, 0, 1}, {change, 3}, {periodicity, 0, -2}, {periodicity, 1, 1, 2}},
        .width = 8,
        .depth = 2,
        .feedback = 5,
        .look_ahead = 2}});
}

}  // namespace clarica::test
