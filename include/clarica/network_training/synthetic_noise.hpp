#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "clarica/network_training/synthetic_strikes.hpp"

// Noises that a small collection of recordings has too few of. There is one random draw in a
// statement or a braced list, since the order of a call's arguments is the compiler's choice.

namespace clarica::detail {

/// Hiss, rumble or anything between, sometimes with a resonance.
inline Signal coloured_noise(Take& take) {
  Random& random = take.random;
  Filter rumble{random.log_uniform(20, 400) / take.rate, random.uniform(1, 2), 1, random.uniform(),
                0};
  const float middle = random.log_uniform(1e-3F, 1);
  const float hiss = middle * random.log_uniform(0.01F, 1);
  Filter roar{random.log_uniform(200, 3000) / take.rate, random.log_uniform(0.1F, 2), middle,
              middle, hiss};
  const float bass = random.chance(0.8F) ? 1 : 0;
  Signal noise(take.length);
  for (float& x : noise) {
    const float white = random.uniform(-1, 1) + random.uniform(-1, 1);
    x = bass * rumble(white) + roar(white);
  }
  return noise;
}

/// What lies under the range of hearing: draughts, traffic and breath on the microphone.
inline Signal infrasound(Take& take) {
  Random& random = take.random;
  Filter first(random.log_uniform(8, 50) / take.rate, 1.4F, 1, 0, 0);
  Filter second(random.log_uniform(30, 120) / take.rate, 2, 1, 0, 0);
  Signal noise(take.length);
  for (float& x : noise) x = second(first(random.uniform(-1, 1)));
  if (random.chance(0.5F)) modulate(noise, random.log_uniform(0.1F, 0.5F), 8, take);
  return noise;
}

/// One period of a waveform with random harmonics, none over the Nyquist frequency.
class Timbre {
 public:
  /// The pitch is a share of the rate.
  Timbre(float top_pitch, Random& random) {
    const auto phase = Table::LinSpaced(0, 2 * std::numbers::pi_v<float>);
    const float slope = random.uniform(0.3F, 2);
    for (int k = 1; k <= 24 && static_cast<float>(k) * top_pitch < 0.49F; ++k) {
      const auto harmonic = static_cast<float>(k);
      const float gain = std::pow(harmonic, -slope) * std::exp(0.7F * random.normal());
      table_ += gain * (harmonic * phase + random.uniform(0, 6.28F)).sin();
    }
  }

  /// `phase` is from 0 up to 1.
  float operator()(float phase) const {
    const float position = phase * (size - 1);
    const auto i = static_cast<Index>(position);
    return table_[i] + (position - static_cast<float>(i)) * (table_[i + 1] - table_[i]);
  }

 private:
  static constexpr int size = 1024;
  using Table = Eigen::Array<float, size, 1>;

  Table table_ = Table::Zero();
};

/// One line of notes: a hum, a beep or an instrument. Its pitch never wavers, as a singer's does.
inline Signal melody(Take& take) {
  Random& random = take.random;
  const float key = random.log_uniform(50, 1500) / take.rate;
  const float tempo = random.log_uniform(0.1F, 6);
  const float attack = take.rate * random.log_uniform(0.003F, 0.06F);
  const float decay = random.uniform(0, 5);
  const Timbre timbre(1.5F * key, random);

  Signal line(take.length);
  float phase = 0;
  for (Index start = 0; start < take.length;) {
    const float duration = take.rate * tempo * (random.chance(0.3F) ? 2.0F : 1.0F);
    const Index count = std::min(static_cast<Index>(duration), take.length - start);
    const float step = key * std::exp2(std::round(random.uniform(-7, 7)) / 12);
    for (Index i = 0; i < count; ++i) {
      line[start + i] = timbre(phase);
      phase += step;
      if (phase >= 1) phase -= 1;
    }
    const Eigen::ArrayXf n = Eigen::ArrayXf::LinSpaced(count, 0, static_cast<float>(count - 1));
    const float level = start == 0 || random.chance(0.8F) ? 1 : 0;
    view(line).segment(start, count) *= level * (-decay / duration * n).exp() *
                                        (n / attack).min(1) *
                                        ((duration - n) * (50 / take.rate)).min(1);
    start += count;
  }
  return line;
}

/// One to four melodies at once, at times with a drum.
inline Signal tonal_noise(Take& take) {
  Signal noise(take.length);
  for (auto voices = 1 + take.random.below(4); voices > 0; --voices) {
    add_sound(noise, melody(take), {-12, 0}, take);
  }
  if (take.random.chance(0.3F)) add_sound(noise, thumps(take), {-12, 0}, take);
  return noise;
}

/// Birds, insects, alarms and squeaks: gliding tones over any voice's pitch.
inline Signal chirps(Take& take) {
  Random& random = take.random;
  const float centre = random.uniform(std::max(2200 / take.rate, 0.12F), 0.42F);
  const float length = random.log_uniform(0.02F, 0.7F);
  const float spacing = length * random.log_uniform(1, 4);
  const float sweep = random.uniform(-0.6F, 0.6F);
  Signal noise(take.length);
  for (Index at = 0; at < take.length; at += take.samples(spacing * random.uniform(1, 1.5F))) {
    const Index count = std::min(take.samples(length), take.length - at);
    const float start = centre * random.uniform(0.9F, 1.1F);
    float phase = 0;
    for (Index n = 0; n < count; ++n) {
      const float done = static_cast<float>(n) / static_cast<float>(count);
      phase += std::min(start * (1 + sweep * (done - 0.5F)), 0.49F);
      if (phase >= 1) phase -= 1;
      noise[at + n] =
          std::min(40 * done * (1 - done), 1.0F) * std::sin(2 * std::numbers::pi_v<float> * phase);
    }
  }
  return noise;
}

}  // namespace clarica::detail
