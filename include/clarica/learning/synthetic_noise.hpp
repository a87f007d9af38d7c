#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>

#include "clarica/learning/effects.hpp"

// Noises that a small collection of recordings has too few of.

namespace clarica::detail {

/// Hiss, rumble or anything between, sometimes with a resonance.
inline Signal coloured_noise(Index length, Random& random) {
  // One draw a statement, since the order of a call's arguments is the compiler's choice.
  const float rumble_band = random.uniform();
  const float rumble_damping = random.uniform(1, 2);
  Filter rumble(random.log_uniform(20, 400), rumble_damping, 1, rumble_band, 0);
  const float middle = random.log_uniform(1e-3F, 1);
  const float hiss = middle * random.log_uniform(0.01F, 1);
  const float roar_damping = random.log_uniform(0.1F, 2);
  Filter roar(random.log_uniform(200, 3000), roar_damping, middle, middle, hiss);
  Signal noise(length);
  for (float& x : noise) {
    const float white = random.uniform(-1, 1) + random.uniform(-1, 1);
    x = rumble(white) + roar(white);
  }
  return noise;
}

/// What lies under the range of hearing: draughts, traffic and breath on the microphone.
inline Signal infrasound(Index length, Random& random) {
  Filter first(random.log_uniform(8, 50), 1.4F, 1, 0, 0);
  Filter second(random.log_uniform(30, 120), 2, 1, 0, 0);
  Signal noise(length);
  for (float& x : noise) x = second(first(random.uniform(-1, 1)));
  if (random.chance(0.5F)) modulate(noise, random.log_uniform(0.1F, 0.5F), 8, random);
  return noise;
}

/// One period of a waveform with random harmonics, none over the Nyquist frequency.
class Timbre {
 public:
  Timbre(float top_pitch, Random& random) {
    const auto phase = Table::LinSpaced(0, 2 * std::numbers::pi_v<float>);
    const float slope = random.uniform(0.3F, 2);
    for (int k = 1; k <= 24 && static_cast<float>(k) * top_pitch < 7800; ++k) {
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

/// One line of notes: a hum, a beep, an instrument or, when the pitch bends, a cry.
inline Signal melody(Index length, Random& random) {
  const float key = random.log_uniform(50, 1500);
  const float tempo = random.log_uniform(0.1F, 4);
  const bool bends = random.chance(0.25F);
  const float bend = bends ? 0.3F : 0;
  const float vibrato = bends ? random.uniform(0, 0.04F) : 0;
  const float vibrato_step = random.uniform(2, 8) * 6.28F / network_rate;
  const float attack = network_rate * random.log_uniform(0.003F, 0.06F);
  const float decay = random.uniform(0, 5);
  const Timbre timbre(key * (1.5F + 2 * bend), random);

  Signal line(length);
  float phase = 0;
  for (Index start = 0; start < length;) {
    const float duration = network_rate * tempo * (random.chance(0.3F) ? 2.0F : 1.0F);
    const Index count = std::min(static_cast<Index>(duration), length - start);
    const float step = key / network_rate * std::exp2(std::round(random.uniform(-7, 7)) / 12);
    const float glide = random.uniform(-bend, bend) / duration;
    const Eigen::ArrayXf n = Eigen::ArrayXf::LinSpaced(count, 0, static_cast<float>(count - 1));
    const Eigen::ArrayXf steps = step * (1 + glide * n + vibrato * (vibrato_step * n).sin());
    for (Index i = 0; i < count; ++i) {
      line[start + i] = timbre(phase);
      phase += steps[i];
      if (phase >= 1) phase -= 1;
    }
    const float level = start == 0 || random.chance(0.8F) ? 1 : 0;
    view(line).segment(start, count) *=
        level * (-decay / duration * n).exp() * (n / attack).min(1) * ((duration - n) / 320).min(1);
    start += count;
  }
  return line;
}

/// One to four melodies at once.
inline Signal tonal_noise(Index length, Random& random) {
  Signal noise(length);
  for (auto voices = 1 + random.below(4); voices > 0; --voices) {
    Signal line = melody(length, random);
    set_rms(line, from_decibels(random.uniform(-12, 0)));
    view(noise) += view(line);
  }
  return noise;
}

}  // namespace clarica::detail
