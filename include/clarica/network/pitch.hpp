#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "clarica/basis/subband.hpp"
#include "clarica/policy.hpp"

namespace clarica::detail::net {

/// The period that a frame repeats best at. For a high voice, that may be several of its own.
struct Pitch {
  float period = 0;    // In samples of the stream.
  float strength = 0;  // The correlation there, up to 1.
};

/// Finds the pitch in the lowest 4 kHz, with the spectrum flattened and the tracked noise turned
/// down. Those coefficients make a signal at about 8 kHz whatever the stream's rate, so the search
/// costs the same at any.
class PitchTracker {
 public:
  /// Periods run from 2.5 to 16.5 ms: 400 to 61 Hz.
  static constexpr Index shortest = 20;
  static constexpr Index lags = 112;
  static constexpr Index longest = shortest + lags;

  explicit PitchTracker(const Setup& setup)
      : basis_(setup.model, min_sample_rate),
        size_(basis_.layout().size),
        ratio_(static_cast<float>(setup.layout.size) / static_cast<float>(size_)),
        emphasis_(size_),
        weighted_(size_),
        signal_(longest + size_) {
    for (Index i = 0; i < size_; ++i) {
      const float hertz = (static_cast<float>(i) + 0.5F) * 4000 / static_cast<float>(size_);
      emphasis_[i] = 1 / ((1 + std::pow(70 / hertz, 4.0F)) * (1 + std::pow(hertz / 2000, 4.0F)));
    }
  }

  /// The coefficients that it looks at.
  [[nodiscard]] Index bins() const { return size_; }

  /// The longest period, in samples of the stream.
  [[nodiscard]] Index longest_period() const { return static_cast<Index>(longest * ratio_) + 2; }

  CLARICA_KERNEL Pitch update(const Frame& frame, const float* noise) {
    for (Index i = 0; i < size_; i += lane_count) {
      const Lanes energy = load(frame.energy.data() + i);
      const Lanes total = energy + 2.0F * load(noise + i);
      store(&weighted_[i], load(frame.coefficients.data() + i) * load(&emphasis_[i]) *
                               (energy / total) * total.sqrt().rsqrt());
    }
    const Index hop = size_ / 2;
    std::fill(std::copy(signal_.begin() + hop, signal_.end(), signal_.begin()), signal_.end(),
              0.0F);
    basis_.synthesise({weighted_.data(), size_}, {&signal_[longest], size_});
    return search();
  }

  void reset() { std::fill(signal_.begin(), signal_.end(), 0.0F); }

 private:
  /// Entry j of the scores is for the lag `longest - j`.
  Pitch search() {
    const float* const past = signal_.data();
    const float* const now = past + longest;
    // The end of the frame has faded, as it still lacks the next one.
    const Index length = size_ * 7 / 8;
    std::array<float, lags> scores{};
    std::array<float, lags> energies{};
    multiply<7, false>(
        0, lags / lane_count, length,
        [=](Index i, Index n) { return load(past + i * lane_count + n); },
        [=](Index n) { return Lanes(now[n]); },
        [&](Index i, const Lanes& sum) { store(&scores[i * lane_count], sum); });
    const float own = dot(now, now, length) + 1e-30F;
    float energy = dot(past, past, length);
    const float least = 1e-4F * energy;  // Over the rounding error of the running sum.
    for (Index j = 0; j < lags; ++j) {
      energies[j] = energy;
      energy += past[j + length] * past[j + length] - past[j] * past[j];
    }
    for (Index j = 0; j < lags; j += lane_count) {
      store(&scores[j], load(&scores[j]) * (load(&energies[j]).max(least) + 0.01F * own).rsqrt());
    }
    // Of two equal peaks, the shorter period predicts better.
    Index best = 1;
    float highest = -1e30F;
    for (Index j = 1; j + 1 < lags; ++j) {
      const float score = scores[j] * (1 + 0.15F / lags * static_cast<float>(j));
      if (score > highest) {
        highest = score;
        best = j;
      }
    }
    const float bend = 2 * scores[best] - scores[best - 1] - scores[best + 1];
    const float top =
        bend > 0 ? std::clamp((scores[best + 1] - scores[best - 1]) / (2 * bend), -1.0F, 1.0F) : 0;
    return {(static_cast<float>(longest - best) - top) * ratio_, scores[best] / std::sqrt(own)};
  }

  SubbandBasis basis_;
  Index size_;
  float ratio_;
  std::vector<float> emphasis_;
  std::vector<float> weighted_;
  std::vector<float> signal_;
};

/// Predicts the lowest coefficients of a recent frame from the signal some samples away.
class ShiftedSignal {
 public:
  /// It serves frames up to `age` hops old, and shifts back by up to `reach` samples.
  ShiftedSignal(const Setup& setup, Index age, Index reach)
      : basis_(setup.model, setup.layout.sample_rate),
        history_(reach + age * setup.layout.hop + setup.layout.size + spare),
        difference_(setup.layout.size) {}

  void append(const Channels& frame) {
    const Index hop = basis_.layout().hop;
    const auto end = history_.end() - spare;
    std::copy_n(frame.data() + frame.rows() - hop, hop,
                std::copy(history_.begin() + hop, end, history_.begin()));
  }

  /// Analyses a frame less its shifted self. That gives what the shift fails to predict, and its
  /// energy, in one transform, and cancels any offset.
  CLARICA_FLATTEN void analyse_difference(const NetworkFeature& feature, float period,
                                          Values coefficients, Values energy) {
    const Index size = basis_.layout().size;
    const Index future = feature.age * basis_.layout().hop;
    const float* const frame = history_.data() + (std::ssize(history_) - spare - size - future);
    const bool two_sided = feature.kind == NetworkFeature::Kind::two_sided;
    const float reach = static_cast<float>(feature.periods) * period;
    const float shift = two_sided ? -reach : std::min(reach, static_cast<float>(future));
    for (Index n = 0; n < size; n += lane_count) {
      store(&difference_[n], load(frame + n) - shifted(frame + n, shift));
    }
    // The later shift fades out over the last 3 ms that it has.
    const float known = two_sided ? static_cast<float>(size + future - 1) - reach : 0;
    const float fade = 1000.0F / 3 / static_cast<float>(basis_.layout().sample_rate);
    constexpr std::array<float, lane_count> ramp{0, 1, 2,  3,  4,  5,  6,  7,
                                                 8, 9, 10, 11, 12, 13, 14, 15};
    for (Index n = 0; n < size && static_cast<float>(n) < known; n += lane_count) {
      const Lanes share =
          ((known - static_cast<float>(n) - load(ramp.data())) * fade).max(0.0F).min(1.0F);
      const Lanes earlier = load(&difference_[n]);
      const Lanes later = load(frame + n) - shifted(frame + n, reach);
      store(&difference_[n], earlier + 0.5F * share * (later - earlier));
    }
    basis_.analyse({difference_.data(), size}, coefficients, energy);
  }

  void reset() { std::fill(history_.begin(), history_.end(), 0.0F); }

 private:
  /// Zeros after the newest sample, so that a Lanes which starts before them can be interpolated.
  static constexpr Index spare = lane_count + 1;

  static Lanes shifted(const float* samples, float shift) {
    const float whole = std::floor(shift);
    const float late = shift - whole;
    const float* const first = samples + static_cast<Index>(whole);
    return (1 - late) * load(first) + late * load(first + 1);
  }

  SubbandBasis basis_;
  std::vector<float> history_;
  std::vector<float> difference_;
};

}  // namespace clarica::detail::net
