#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "clarica/network/bands.hpp"
#include "clarica/network_training/spectrogram.hpp"

namespace clarica::detail {

/// Audible disturbance: a differentiable sketch of the perceptual model in ITU-T P.862, whose
/// constants it borrows. Errors count in loudness on the Bark scale, added sound more than lost
/// sound, and the worst moments most.
class Disturbance {
 public:
  Disturbance() : bands_(centres(), Spectrogram::speech_bins, [](Index band) { return band; }) {
    const std::vector<float> centre = centres();
    for (Index band = 0; band < count; ++band) {
      const float hertz = std::max(centre[band] * Spectrogram::bin_hertz, 20.0F);
      threshold_[band] = 0.4F + std::pow(420 / hertz, 6.0F);
      sensitivity_[band] = 1 / (1 + std::pow(100 / hertz, 4.0F));
    }
    silent_loudness_ = loudness(Vector::Zero());
  }

  /// Returns the disturbance, and adds `weight` times its gradient to `d_power`.
  float add(const Spectrogram::Array& clean, const Spectrogram::Array& power, float weight,
            Spectrogram::Array& d_power) {
    const Index frames = clean.cols();
    // Speech is heard at a fixed level, taken from 350 to 3,250 Hz.
    const float level =
        std::max(clean.middleRows(22, 186).sum() / static_cast<float>(frames), 25.0F);
    const Vector scale = 8e8F / band_width / level * sensitivity_;
    frames_.resize(frames);
    for (Index t = 0; t < frames; ++t)
      frames_[t] = compare(pool(&clean(0, t)) * scale, pool(&power(0, t)) * scale);

    const float total = 0.1F * aggregate(0) + 0.0309F * aggregate(1);
    for (Index t = 0; t < frames; ++t) {
      const auto& [both, added] = frames_[t];
      const Vector d = weight * scale *
                       (0.1F * both.share * both.gradient + 0.0309F * added.share * added.gradient);
      bands_.spread(d.data(), Spectrogram::speech_bins,
                    [&](Index i, const Lanes& value) { add_to(&d_power(i, t), value); });
    }
    return total;
  }

 private:
  static constexpr Index count = 48;
  static constexpr float band_width = 21.0F / (count - 1);  // In Bark.
  using Vector = Eigen::Array<float, count, 1>;

  /// One kind of disturbance in one frame.
  struct Term {
    float value = 0;
    Vector gradient;  // In the estimate's band powers.
    float share = 0;  // The total's slope in this value.
  };

  /// Equal steps on Traunmueller's Bark scale.
  static std::vector<float> centres() {
    std::vector<float> bins(count);
    for (int band = 0; band < count; ++band) {
      const float bark = static_cast<float>(band + 1) / count * 21.5F;
      bins[band] = 1960 * bark / (26.81F - bark) / Spectrogram::bin_hertz;
    }
    return bins;
  }

  static Vector is_over(const Vector& x) { return (x.max(0).min(1) * 1e30F).min(1); }

  [[nodiscard]] Vector loudness(const Vector& power) const {
    return 0.1866F * (0.23F * (power + threshold_).log()).exp();
  }

  Vector pool(const float* power) const {
    Vector sums;
    bands_.sum(power, Spectrogram::speech_bins, sums.data());
    return sums;
  }

  /// The disturbance of either sign, and that of added sound alone.
  [[nodiscard]] std::array<Term, 2> compare(const Vector& clean, const Vector& raw) const {
    // A slow change of volume is hardly heard, so the frames' levels are matched.
    const float heard = raw.sum() + 5e3F;
    const float ratio = (clean.sum() + 5e3F) / heard;
    const float gain = std::clamp(ratio, 3e-4F, 5.0F);
    const Vector power = gain * raw;

    const Vector loud = loudness(power);
    const Vector clean_loud = loudness(clean);
    const Vector over = is_over(loud - clean_loud);
    // A quarter of the softer sound masks the difference.
    const Vector error =
        band_width *
        ((loud - clean_loud).abs() - 0.25F * (loud.min(clean_loud) - silent_loudness_)).max(0);
    const Vector d_error =
        band_width * is_over(error) * (2.25F * over - 1.25F) * 0.23F * loud / (power + threshold_);
    const Vector excess = (1.2F * ((power + 50) / (clean + 50)).log()).min(10).exp();
    const Vector emphasis = (1.2F * (excess - 2)).max(0).min(12);
    const Vector d_emphasis = is_over(emphasis * (12 - emphasis)) * 1.44F * excess / (power + 50);

    const float norm = std::sqrt(21 * error.square().sum() + 1e-4F);
    std::array terms{
        Term{norm, 21 / norm * error * d_error},
        Term{(error * emphasis).sum() + 0.01F, d_error * emphasis + error * d_emphasis}};
    const float quietness = std::pow((clean.sum() + 1e5F) / 1e7F, -0.04F);
    for (Term& term : terms) {
      const float d_gain = ratio > 3e-4F && ratio < 5 ? (term.gradient * power).sum() / heard : 0;
      const float squeeze = 1 / (1 + quietness * term.value / 80);  // A soft cap.
      term.gradient = quietness * squeeze * squeeze * (gain * term.gradient - d_gain);
      term.value *= quietness * squeeze;
    }
    return terms;
  }

  /// The rms over syllables of 20 frames, of the 6-norm within each.
  float aggregate(Index kind) {
    constexpr Index syllable = 20;
    const auto frames = std::ssize(frames_);
    const auto syllables = static_cast<float>(divide_up(frames, syllable));
    float sum = 0;
    for (Index first = 0; first < frames; first += syllable) {
      const Index end = std::min(first + syllable, frames);
      const auto length = static_cast<float>(end - first);
      const auto cube = [&](Index t) {
        return frames_[t][kind].value * frames_[t][kind].value * frames_[t][kind].value;
      };
      float mean = 0;
      for (Index t = first; t < end; ++t) mean += cube(t) * cube(t) / length;
      const float square = std::cbrt(mean);
      sum += square / syllables;
      for (Index t = first; t < end; ++t) {
        frames_[t][kind].share =
            square / mean * cube(t) * cube(t) / frames_[t][kind].value / length / syllables;
      }
    }
    const float total = std::sqrt(sum);
    for (auto& frame : frames_) frame[kind].share /= total;
    return total;
  }

  Bands bands_;
  Vector threshold_;    // Of hearing.
  Vector sensitivity_;  // A high pass at 100 Hz.
  Vector silent_loudness_;
  std::vector<std::array<Term, 2>> frames_;
};

}  // namespace clarica::detail
