#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "clarica/core/product.hpp"
#include "clarica/core/random.hpp"

// Random changes to a signal, which stand for other microphones and other rooms.

namespace clarica::detail {

/// The network is trained at this rate, and serves all others.
inline constexpr int network_rate = 16000;

using Signal = std::vector<float>;

inline Values view(Signal& signal) { return {signal.data(), static_cast<Index>(signal.size())}; }

inline float from_decibels(float decibels) { return std::pow(10.0F, decibels / 20); }

/// Scales a signal to this rms, unless it is silent.
inline void set_rms(Signal& signal, float rms) {
  view(signal) *= rms / std::sqrt(view(signal).square().mean() + 1e-20F);
}

/// A state-variable filter (Simper 2013), which stays accurate in float at low frequencies.
/// Its output is a weighted sum of the low, band and high pass.
class Filter {
 public:
  Filter(float hertz, float damping, float low, float band, float high)
      : g_(std::tan(std::numbers::pi_v<float> * hertz / network_rate)),
        a_(1 / (1 + g_ * (g_ + damping))),
        direct_(high),
        band_(damping * (band - high)),
        low_(low - high) {}

  /// The state is updated straight from the old state, to keep the chain between samples short.
  float operator()(float x) {
    const float rest = x - second_;
    const float band = a_ * first_ + a_ * g_ * rest;
    const float low = second_ + g_ * band;
    second_ = (second_ + 2 * a_ * g_ * first_) + 2 * a_ * g_ * g_ * rest;
    first_ = (2 * a_ - 1) * first_ + 2 * a_ * g_ * rest;
    return direct_ * x + band_ * band + low_ * low;
  }

 private:
  float g_;
  float a_;
  float direct_;
  float band_;
  float low_;
  float first_ = 0;
  float second_ = 0;
};

/// Two shelves and two bells, with gains of about `spread_db`.
inline void equalise(Signal& signal, float spread_db, Random& random) {
  const float spread = spread_db * random.uniform(0, 1.4F);
  const auto gain = [&] { return from_decibels(spread * random.normal()); };
  const float bass = gain();
  const float treble = gain();
  const auto bell = [&] {
    return Filter{random.log_uniform(100, 7000), random.log_uniform(0.4F, 2), 1, gain(), 1};
  };
  std::array filters{Filter(random.log_uniform(60, 800), 2, bass, std::sqrt(bass), 1),
                     Filter(random.log_uniform(800, 6000), 2, 1, std::sqrt(treble), treble), bell(),
                     bell()};
  for (float& x : signal) {
    x += 1e-15F;  // Keeps the filters' state from turning denormal in silence.
    CLARICA_UNROLL
    for (Filter& filter : filters) x = filter(x);
  }
}

struct Range {
  float low;
  float high;
};

/// Adds a room: sparse echoes of random sign that fall by 60 dB in `decay` seconds, and together
/// have `level` dB against the direct sound. The signal's length must be whole Lanes.
inline void reverberate(Signal& signal, Range decay, Range level, Random& random) {
  const float level_db = random.uniform(level.low, level.high);
  const float seconds = random.uniform(decay.low, decay.high);
  constexpr Index echoes = 128;
  const float span = 0.6F * seconds * network_rate;
  std::array<Index, echoes> delays{};
  Eigen::Array<float, echoes, 1> gains;
  for (int k = 0; k < echoes; ++k) {
    const float share = (static_cast<float>(k) + random.uniform()) / echoes;
    delays[k] = 40 + static_cast<Index>(share * span);
    gains[k] = (random.chance(0.5F) ? 1.0F : -1.0F) * from_decibels(-36 * share);
  }
  gains *= from_decibels(level_db) / gains.matrix().norm();
  Signal delayed(delays.back());
  delayed.insert(delayed.end(), signal.begin(), signal.end());
  const float* const dry = &delayed[delays.back()];
  multiply(
      0, static_cast<Index>(signal.size()) / lane_count, echoes,
      [&](Index i, Index k) { return load(dry + i * lane_count - delays[k]); },
      [&](Index k) { return Lanes(gains[k]); },
      [&](Index i, const Lanes& sum) {
        store(&signal[i * lane_count], load(dry + i * lane_count) + sum);
      });
}

/// Lets the level wander by about `spread_db`, turning every `seconds`.
inline void modulate(Signal& signal, float seconds, float spread_db, Random& random) {
  const auto step = static_cast<Index>(seconds * network_rate);
  const auto size = static_cast<Index>(signal.size());
  float from = from_decibels(spread_db * random.normal());
  for (Index first = 0; first < size; first += step) {
    const float to = from_decibels(spread_db * random.normal());
    const Index count = std::min(step, size - first);
    view(signal).segment(first, count) *= Eigen::ArrayXf::LinSpaced(count, from, to);
    from = to;
  }
}

}  // namespace clarica::detail
