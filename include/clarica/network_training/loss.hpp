#pragma once

#include <cmath>
#include <numbers>
#include <span>
#include <utility>

#include "clarica/network_training/disturbance.hpp"
#include "clarica/network_training/envelope_loss.hpp"
#include "clarica/network_training/spectrogram.hpp"

namespace clarica::detail {

/// How far an estimate is from clean speech of about unit power. It is taken on the waveform, after
/// overlap-add, so that it sees what the listener gets.
class Loss {
 public:
  /// The weight of each term.
  struct Weights {
    float spectrum = 1;
    float snr = 0.005F;
    float disturbance = 0.1F;
    float envelope = 0.25F;
    float high_snr = 0.003F;
  };

  Loss(int sample_rate, Weights weights) : weights_(weights), spectrogram_(sample_rate) {}
  explicit Loss(int sample_rate) : Loss(sample_rate, Weights{}) {}

  /// Returns the loss, and writes its gradient in the estimate.
  float evaluate(std::span<const float> clean, std::span<const float> estimate,
                 std::span<float> gradient) {
    spectrogram_.analyse(clean, s_);
    spectrogram_.analyse(estimate, y_);
    clean_power_ = s_.re.square() + s_.im.square() + floor;
    power_ = y_.re.square() + y_.im.square() + floor;
    d_power_.setZero(power_.rows(), power_.cols());
    float loss = weights_.disturbance *
                 disturbance_.add(clean_power_, power_, weights_.disturbance, d_power_);
    loss += weights_.envelope * envelope_.add(clean_power_, power_, weights_.envelope, d_power_);
    const auto [high_loss, d_high] = high_error();
    loss += high_loss + compressed_error(d_high);

    const Index size = std::ssize(clean);
    Values d(gradient.data(), size);
    d = ConstValues(estimate.data(), size) - ConstValues(clean.data(), size);
    const float error = d.square().mean() + 1e-3F;  // Past 30 dB there is little to gain.
    d *= weights_.snr * 20 / std::numbers::ln10_v<float> / (error * static_cast<float>(size));
    spectrogram_.add_transposed(y_, gradient);
    return loss + weights_.snr * 10 * std::log10(error / 1e-3F);
  }

 private:
  static constexpr float floor = 1e-6F;

  /// The error over 8 kHz in decibels, down to 30 dB under what the speech has there. That band is
  /// too weak to count in the other terms. Returns the loss, and its slope in the squared error.
  [[nodiscard]] std::pair<float, float> high_error() const {
    const Index rows = power_.rows() - Spectrogram::speech_bins;
    const float least =
        1e-3F * clean_power_.bottomRows(rows).sum() + 0.02F * static_cast<float>(power_.cols());
    const float error =
        ((y_.re - s_.re).square() + (y_.im - s_.im).square()).bottomRows(rows).sum() + least;
    return {weights_.high_snr * 10 * std::log10(error / least),
            weights_.high_snr * 10 / std::numbers::ln10_v<float> / error};
  }

  /// The squared error of spectra whose magnitudes are raised to the power 0.3, mostly without
  /// their phase. Replaces `y_` by the gradient of this, of the error over 8 kHz, and of the
  /// terms already in `d_power_`.
  CLARICA_FLATTEN float compressed_error(float d_high) {
    constexpr float power_law = 0.3F;
    constexpr float complex_share = 0.3F;
    const float full_weight =
        weights_.spectrum / static_cast<float>(Spectrogram::speech_bins * power_.cols());
    Lanes sum = 0;
    for (Index i = 0; i < power_.size(); i += lane_count) {
      const auto at = [i](const Spectrogram::Array& array) { return load(array.data() + i); };
      const bool high = i % power_.rows() >= Spectrogram::speech_bins;
      const float weight = high ? full_weight / 2 : full_weight;
      const Lanes power = at(power_);
      const Lanes gain = ((power_law - 1) / 2 * power.log()).exp();
      const Lanes clean_gain = ((power_law - 1) / 2 * at(clean_power_).log()).exp();
      const Lanes magnitude = gain * power.sqrt();
      const Lanes error = magnitude - clean_gain * at(clean_power_).sqrt();
      const Lanes re = gain * at(y_.re) - clean_gain * at(s_.re);
      const Lanes im = gain * at(y_.im) - clean_gain * at(s_.im);
      sum += weight * ((1 - complex_share) * error * error + complex_share * (re * re + im * im));

      const Lanes d_log_power =
          (1 - complex_share) * power_law * error * magnitude +
          complex_share * (power_law - 1) * gain * (re * at(y_.re) + im * at(y_.im));
      const Lanes d_power = at(d_power_) + weight * d_log_power / power;
      const Lanes direct = weight * complex_share * gain;
      const float plain = high ? d_high : 0;
      store(y_.re.data() + i,
            2.0F * (d_power * at(y_.re) + direct * re + plain * (at(y_.re) - at(s_.re))));
      store(y_.im.data() + i,
            2.0F * (d_power * at(y_.im) + direct * im + plain * (at(y_.im) - at(s_.im))));
    }
    return sum.sum();
  }

  Weights weights_;
  Spectrogram spectrogram_;
  Disturbance disturbance_;
  EnvelopeLoss envelope_;
  Spectrogram::Spectra s_;
  Spectrogram::Spectra y_;
  Spectrogram::Array clean_power_;
  Spectrogram::Array power_;
  Spectrogram::Array d_power_;
};

}  // namespace clarica::detail
