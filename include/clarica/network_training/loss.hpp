#pragma once

#include <cmath>
#include <numbers>
#include <span>

#include "clarica/network_training/disturbance.hpp"
#include "clarica/network_training/envelope_loss.hpp"
#include "clarica/network_training/spectral_loss.hpp"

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
    float high_snr = 0.006F;
  };

  Loss(int sample_rate, Weights weights) : weights_(weights), spectra_(sample_rate) {}
  explicit Loss(int sample_rate) : Loss(sample_rate, Weights{}) {}

  /// Returns the loss, and writes its gradient in the estimate.
  float evaluate(std::span<const float> clean, std::span<const float> estimate,
                 std::span<float> gradient) {
    const Index size = std::ssize(clean);
    Values d(gradient.data(), size);
    d = ConstValues(estimate.data(), size) - ConstValues(clean.data(), size);
    const float error = d.square().mean() + 1e-3F;  // Past 30 dB there is little to gain.
    d *= weights_.snr * 20 / std::numbers::ln10_v<float> / (error * static_cast<float>(size));
    float loss = weights_.snr * 10 * std::log10(error / 1e-3F);

    spectra_.analyse(clean, estimate);
    loss += weights_.disturbance * disturbance_.add(spectra_.clean_power, spectra_.power,
                                                    weights_.disturbance, spectra_.d_power);
    loss += weights_.envelope * envelope_.add(spectra_.clean_power, spectra_.power,
                                              weights_.envelope, spectra_.d_power);
    return loss + spectra_.finish(weights_.spectrum, weights_.high_snr, gradient);
  }

 private:
  Weights weights_;
  SpectralLoss spectra_;
  Disturbance disturbance_;
  EnvelopeLoss envelope_;
};

}  // namespace clarica::detail
