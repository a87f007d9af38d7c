#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <numbers>
#include <span>
#include <vector>

#include "clarica/core/dct.hpp"
#include "clarica/core/product.hpp"
#include "clarica/core/random.hpp"
// After those, since core/eigen.hpp must be the first to include Eigen.
#include <unsupported/Eigen/FFT>

// Random changes to a signal, which stand for other microphones and other rooms.

namespace clarica::detail {

/// Aligned, since Eigen's rounding follows the address, and a seed must give one result.
using Signal = std::vector<float, Eigen::aligned_allocator<float>>;

/// What every sound in one mixture shares.
struct Take {
  float rate;    // In hertz.
  Index length;  // In whole Lanes.
  Random random;

  [[nodiscard]] Index samples(float seconds) const { return static_cast<Index>(seconds * rate); }
};

inline Values view(Signal& signal) { return {signal.data(), static_cast<Index>(signal.size())}; }

inline float from_decibels(float decibels) { return std::pow(10.0F, decibels / 20); }

inline float rms_of(Signal& signal) { return std::sqrt(view(signal).square().mean() + 1e-20F); }

/// Scales a signal to this rms, unless it is silent.
inline void set_rms(Signal& signal, float rms) { view(signal) *= rms / rms_of(signal); }

/// Zeros stand for what lies before the signal.
inline Signal excerpt(const Signal& signal, Index first, Index length) {
  Signal part(length);
  const Index missing = std::clamp<Index>(-first, 0, length);
  std::copy_n(signal.begin() + std::max<Index>(first, 0), length - missing, part.begin() + missing);
  return part;
}

/// A state-variable filter (Simper 2013), which stays accurate in float at low frequencies.
/// Its output is a weighted sum of the low, band and high pass. `frequency` is a share of the rate.
class Filter {
 public:
  Filter(float frequency, float damping, float low, float band, float high)
      : g_(std::tan(std::numbers::pi_v<float> * std::min(frequency, 0.46F))),
        a_(1 / (1 + g_ * (g_ + damping))),
        direct_(high),
        band_(damping * (band - high)),
        low_(low - high) {}

  /// The state is updated straight from the old state, to keep the chain between samples short.
  float operator()(float x) {
    const float rest = x + 1e-15F - second_;  // The constant keeps silence from turning denormal.
    const float band = a_ * first_ + a_ * g_ * rest;
    const float low = second_ + g_ * band;
    second_ = (second_ + 2 * a_ * g_ * first_) + 2 * a_ * g_ * g_ * rest;
    first_ = (2 * a_ - 1) * first_ + 2 * a_ * g_ * rest;
    return direct_ * x + band_ * band + low_ * low;
  }

  void apply(Signal& signal) {
    Filter filter = *this;
    for (float& x : signal) x = filter(x);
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
inline void equalise(Signal& signal, float spread_db, Take& take) {
  Random& random = take.random;
  const float spread = spread_db * random.uniform(0, 1.4F);
  const auto gain = [&] { return from_decibels(spread * random.normal()); };
  const auto from = [&](float low, float high) {
    return random.log_uniform(low, high) / take.rate;
  };
  const float bass = gain();
  const float treble = gain();
  const auto bell = [&] {
    return Filter{from(100, 0.44F * take.rate), random.log_uniform(0.4F, 2), 1, gain(), 1};
  };
  std::array filters{Filter(from(60, 800), 2, bass, std::sqrt(bass), 1),
                     Filter(from(800, 0.38F * take.rate), 2, 1, std::sqrt(treble), treble), bell(),
                     bell()};
  for (float& x : signal) {
    CLARICA_UNROLL
    for (Filter& filter : filters) x = filter(x);
  }
}

struct Range {
  float low;
  float high;
};

/// Adds a sound, with an rms drawn from this range of decibels.
inline void add_sound(Signal& signal, Signal sound, Range level_db, Take& take) {
  set_rms(sound, from_decibels(take.random.uniform(level_db.low, level_db.high)));
  view(signal) += view(sound);
}

/// Adds a room: sparse echoes of random sign that fall by 60 dB in `decay` seconds, and together
/// have `level` dB against the direct sound.
inline void reverberate(Signal& signal, Range decay, Range level, Take& take) {
  Random& random = take.random;
  const float level_db = random.uniform(level.low, level.high);
  const float span = 0.6F * random.uniform(decay.low, decay.high);
  constexpr Index echoes = 128;
  std::array<Index, echoes> delays{};
  Eigen::Array<float, echoes, 1> gains;
  for (int k = 0; k < echoes; ++k) {
    const float share = (static_cast<float>(k) + random.uniform()) / echoes;
    delays[k] = take.samples(0.0025F + share * span);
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

/// Filters by a measured response, in blocks that overlap and add. The length stays.
inline void convolve(Signal& signal, Signal response) {
  std::size_t size = 1024;
  while (size < 2 * response.size()) size *= 2;
  const std::size_t step = size - response.size();
  // Its tables take longer to make than to use.
  thread_local Eigen::FFT<float> fft({}, Eigen::FFT<float>::HalfSpectrum);
  Eigen::ArrayXcf filter(size / 2 + 1);
  Eigen::ArrayXcf spectrum(filter.size());
  const auto points = static_cast<Index>(size);
  response.resize(size);
  fft.fwd(filter.data(), response.data(), points);
  Signal result(signal.size());
  Signal block;
  for (std::size_t first = 0; first < signal.size(); first += step) {
    const std::size_t rest = signal.size() - first;
    block.assign(size, 0);
    std::copy_n(&signal[first], std::min(step, rest), block.begin());
    fft.fwd(spectrum.data(), block.data(), points);
    spectrum *= filter;
    fft.inv(block.data(), spectrum.data(), points);
    for (std::size_t n = 0; n < std::min(size, rest); ++n) result[first + n] += block[n];
  }
  signal = std::move(result);
}

/// Lets the level wander by about `spread_db`, turning every `seconds`.
inline void modulate(Signal& signal, float seconds, float spread_db, Take& take) {
  const Index step = take.samples(seconds);
  const auto size = static_cast<Index>(signal.size());
  float from = from_decibels(spread_db * take.random.normal());
  for (Index first = 0; first < size; first += step) {
    const float to = from_decibels(spread_db * take.random.normal());
    const Index count = std::min(step, size - first);
    view(signal).segment(first, count) *= Eigen::ArrayXf::LinSpaced(count, from, to);
    from = to;
  }
}

}  // namespace clarica::detail
