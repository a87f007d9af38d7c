#pragma once

#include <cmath>
#include <numbers>
#include <span>

#include "clarica/learning/disturbance.hpp"
#include "clarica/learning/envelope_loss.hpp"
#include "clarica/learning/spectrogram.hpp"

namespace clarica::detail {

/// How far an estimate is from clean speech of about unit power. It is taken on the waveform, after
/// overlap-add, so that it sees what the listener gets.
class Loss {
 public:
  /// The weight of each term.
  struct Weights {
    float spectrum = 0.5F;
    float snr = 0.004F;
    float disturbance = 0.1F;
    float envelope = 0.25F;
  };

  explicit Loss(Weights weights) : weights_(weights) {}

  /// Returns the loss, and writes its gradient in the estimate.
  float evaluate(std::span<const float> clean, std::span<const float> estimate,
                 std::span<float> gradient) {
    spectrogram_.analyse(clean, s_);
    spectrogram_.analyse(estimate, y_);
    clean_power_ = s_.re.square() + s_.im.square() + floor;
    power_ = y_.re.square() + y_.im.square() + floor;
    d_power_.setZero(Spectrogram::bins, power_.cols());
    float loss = weights_.disturbance *
                 disturbance_.add(clean_power_, power_, weights_.disturbance, d_power_);
    loss += weights_.envelope * envelope_.add(clean_power_, power_, weights_.envelope, d_power_);
    loss += compressed_error();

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

  /// The squared error of spectra whose magnitudes are raised to the power 0.3, mostly without
  /// their phase. Replaces `y_` by the gradient of this and of the terms already in `d_power_`.
  CLARICA_FLATTEN float compressed_error() {
    constexpr float power_law = 0.3F;
    constexpr float complex_share = 0.3F;
    const float weight = weights_.spectrum / static_cast<float>(power_.size());
    Lanes sum = 0;
    for (Index i = 0; i < power_.size(); i += lane_count) {
      const auto at = [i](const Spectrogram::Array& array) { return load(array.data() + i); };
      const Lanes power = at(power_);
      const Lanes gain = exp((power_law - 1) / 2 * log(power));
      const Lanes clean_gain = exp((power_law - 1) / 2 * log(at(clean_power_)));
      const Lanes magnitude = gain * power.sqrt();
      const Lanes error = magnitude - clean_gain * at(clean_power_).sqrt();
      const Lanes re = gain * at(y_.re) - clean_gain * at(s_.re);
      const Lanes im = gain * at(y_.im) - clean_gain * at(s_.im);
      sum += (1 - complex_share) * error * error + complex_share * (re * re + im * im);

      const Lanes d_log_power =
          (1 - complex_share) * power_law * error * magnitude +
          complex_share * (power_law - 1) * gain * (re * at(y_.re) + im * at(y_.im));
      const Lanes d_power = at(d_power_) + weight * d_log_power / power;
      const Lanes direct = weight * complex_share * gain;
      store(y_.re.data() + i, 2.0F * (d_power * at(y_.re) + direct * re));
      store(y_.im.data() + i, 2.0F * (d_power * at(y_.im) + direct * im));
    }
    return weight * sum.sum();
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
