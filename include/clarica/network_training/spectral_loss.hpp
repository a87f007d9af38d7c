#pragma once

#include <cmath>
#include <numbers>
#include <span>

#include "clarica/network_training/spectrogram.hpp"

namespace clarica::detail {

/// The terms of the loss that are taken bin by bin. Call `analyse`, then add the
/// gradient of any other term to `d_power`, and then call `finish`.
class SpectralLoss {
 public:
  explicit SpectralLoss(int sample_rate) : spectrogram_(sample_rate) {}

  void analyse(std::span<const float> clean, std::span<const float> estimate) {
    spectrogram_.analyse(clean, s_);
    spectrogram_.analyse(estimate, y_);
    clean_power = s_.re.square() + s_.im.square() + floor;
    power = y_.re.square() + y_.im.square() + floor;
    d_power.setZero(power.rows(), power.cols());
  }

  /// Returns the weighted sum of the compressed error and the error over 8 kHz. Adds its gradient
  /// in the estimate to `gradient`, along with that in `d_power`.
  float finish(float compressed_weight, float high_weight, std::span<float> gradient) {
    // The error over 8 kHz is in decibels, down to 30 dB under what the speech has there. That band
    // is too weak to count in the other terms.
    const Index rows = power.rows() - Spectrogram::speech_bins;
    const float least =
        1e-3F * clean_power.bottomRows(rows).sum() + 0.02F * static_cast<float>(power.cols());
    const float error =
        ((y_.re - s_.re).square() + (y_.im - s_.im).square()).bottomRows(rows).sum() + least;
    const float d_high = high_weight * 10 / std::numbers::ln10_v<float> / error;
    float loss = high_weight * 10 * std::log10(error / least);
    const auto count = static_cast<float>(Spectrogram::speech_bins * power.cols());
    for (Index t = 0; t < power.cols(); ++t) {
      loss += compressed_error(t, compressed_weight / count * emphasis(t), d_high);
    }
    spectrogram_.add_transposed(y_, gradient);
    return loss;
  }

  Spectrogram::Array clean_power;
  Spectrogram::Array power;
  Spectrogram::Array d_power;

 private:
  static constexpr float floor = 1e-6F;

  /// Nothing masks what is left in a pause, so frames 35 dB under the voice count for more.
  [[nodiscard]] float emphasis(Index t) const {
    constexpr Index rumble = 8;  // Bins: up to 125 Hz.
    const float level =
        clean_power.col(t).segment(rumble, Spectrogram::speech_bins - rumble).mean() / 3e-4F;
    return 1 + 3 / (1 + level * level);
  }

  /// A frame's squared error once magnitudes are raised to the power 0.3, mostly without their
  /// phase. Lost voice counts for more than added noise. Replaces that frame of `y_` by the
  /// gradient.
  CLARICA_FLATTEN float compressed_error(Index t, float low_weight, float d_high) {
    constexpr float power_law = 0.3F;
    constexpr float complex_share = 0.3F;
    constexpr float lost_weight = 2.5F;
    Lanes sum = 0;
    for (Index i = 0; i < power.rows(); i += lane_count) {
      const auto at = [=](const Spectrogram::Array& array) { return load(&array(i, t)); };
      const bool high = i >= Spectrogram::speech_bins;
      const float weight = high ? low_weight / 2 : low_weight;
      const Lanes gain = ((power_law - 1) / 2 * at(power).log()).exp();
      const Lanes clean_gain = ((power_law - 1) / 2 * at(clean_power).log()).exp();
      const Lanes magnitude = gain * at(power).sqrt();
      const Lanes error = magnitude - clean_gain * at(clean_power).sqrt();
      const Lanes slope = (1 - complex_share) * error.min(lost_weight * error);
      const Lanes re = gain * at(y_.re) - clean_gain * at(s_.re);
      const Lanes im = gain * at(y_.im) - clean_gain * at(s_.im);
      sum += weight * (slope * error + complex_share * (re * re + im * im));

      const Lanes d_log_power =
          power_law * slope * magnitude +
          complex_share * (power_law - 1) * gain * (re * at(y_.re) + im * at(y_.im));
      const Lanes d = at(d_power) + weight * d_log_power / at(power);
      const Lanes direct = weight * complex_share * gain;
      const float plain = high ? d_high : 0;
      store(&y_.re(i, t), 2.0F * (d * at(y_.re) + direct * re + plain * (at(y_.re) - at(s_.re))));
      store(&y_.im(i, t), 2.0F * (d * at(y_.im) + direct * im + plain * (at(y_.im) - at(s_.im))));
    }
    return sum.sum();
  }

  Spectrogram spectrogram_;
  Spectrogram::Spectra s_;  // Of the clean speech,
  Spectrogram::Spectra y_;  // and of the estimate.
};

}  // namespace clarica::detail
