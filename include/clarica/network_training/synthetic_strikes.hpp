#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "clarica/network_training/effects.hpp"

// Things that are struck, which a network is apt to take for syllables or for laughter. There is
// one random draw in a statement, since the order of a call's arguments is the compiler's choice.

namespace clarica::detail {

/// When strikes come: now and then, or in quick runs as on a door.
struct Rhythm {
  Rhythm(float chance_of_runs, Random& random)
      : in_runs(random.chance(chance_of_runs)),
        spacing(in_runs ? random.log_uniform(0.08F, 0.35F) : random.log_uniform(0.15F, 1.5F)) {}

  static Index first(Take& take) { return take.samples(take.random.uniform(0, 1)); }

  Index gap(Take& take) const {
    Random& random = take.random;
    if (!in_runs) return take.samples(spacing * random.log_uniform(0.4F, 2));
    return take.samples(random.chance(0.17F) ? random.log_uniform(0.3F, 1.5F)
                                             : spacing * random.uniform(0.85F, 1.15F));
  }

  bool in_runs;
  float spacing;  // In seconds.
};

/// Bursts that ring in a few modes.
inline Signal knocks(Take& take) {
  Random& random = take.random;
  const Rhythm rhythm(0.55F, random);
  const float fall = std::exp(-1 / (take.rate * random.log_uniform(0.001F, 0.06F)));
  Signal strikes(take.length);
  for (Index at = Rhythm::first(take); at < take.length; at += rhythm.gap(take)) {
    float level = from_decibels(random.uniform(-10, 0));
    for (Index n = at; n < take.length && level > 1e-4F; ++n, level *= fall) {
      strikes[n] += level * random.uniform(-1, 1);
    }
  }
  const float lowest = random.log_uniform(60, rhythm.in_runs ? 450 : 1200);
  // A knuckle is soft, and sets off only the low modes. A long burst stands for many close ones.
  for (auto order = random.below(3); order > 0; --order)
    Filter(lowest * random.log_uniform(2, 10) / take.rate, 1.4F, 1, 0, 0).apply(strikes);
  const float ring_seconds = random.log_uniform(0.005F, 0.08F);
  Signal noise = strikes;
  view(noise) *= random.log_uniform(0.01F, 0.7F);
  for (auto modes = 2 + random.below(7); modes > 0; --modes) {
    const float hertz = lowest * random.log_uniform(1, 7);
    const float damping = random.log_uniform(0.15F, 0.6F) / (hertz * ring_seconds);
    Filter ring{hertz / take.rate, damping, 0, random.log_uniform(0.2F, 1), 0};
    for (Index n = 0; n < take.length; ++n) noise[n] += ring(strikes[n]);
  }
  return noise;
}

/// Drums, panels and bumped microphones: one strong low mode, whose pitch sinks as it dies away,
/// under some weaker ones and a slap. Some overload the microphone.
inline Signal thumps(Take& take) {
  Random& random = take.random;
  const float hertz = random.log_uniform(25, 400);
  const float decay = std::min(random.log_uniform(2, 25) / hertz, 0.25F);
  const Index length = take.samples(6 * decay);
  const Eigen::ArrayXf time = Eigen::ArrayXf::LinSpaced(length, 0, 6 * decay);
  const Eigen::ArrayXf envelope = (-time / decay).exp();
  const Eigen::ArrayXf phase = 2 * std::numbers::pi_v<float> * hertz *
                               (time + random.uniform(0, 0.4F) * decay * (1 - envelope));
  Eigen::ArrayXf strike = envelope * phase.sin();
  const float brightness = random.log_uniform(0.05F, 0.6F);
  for (auto modes = random.below(9); modes > 0; --modes) {
    const float ratio = random.log_uniform(1.4F, 7);
    const float life = decay * random.log_uniform(0.3F, 1);
    strike += brightness * random.uniform(-1, 1) * (-time / life).exp() * (ratio * phase).sin();
  }
  Signal slap(length);
  for (float& x : slap) x = random.uniform(-1, 1);
  Filter(random.log_uniform(300, 3000) / take.rate, 1.4F, 1, 0, 0).apply(slap);
  set_rms(slap, brightness * random.log_uniform(0.05F, 1));
  strike += view(slap) * (-time / (decay * random.log_uniform(0.05F, 1))).exp();

  Signal noise(take.length);
  const Rhythm rhythm(0.5F, random);
  for (Index at = Rhythm::first(take); at < take.length; at += rhythm.gap(take)) {
    const Index count = std::min(length, take.length - at);
    view(noise).segment(at, count) += from_decibels(random.uniform(-8, 0)) * strike.head(count);
  }
  if (random.chance(0.3F)) view(noise) = (random.log_uniform(1, 6) * view(noise)).tanh();
  return noise;
}

}  // namespace clarica::detail
