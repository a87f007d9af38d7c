#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "clarica/evaluation/signals.hpp"

namespace clarica {

/// Speech plus noise, scaled so that `snr(speech, result)` is `snr_db`. The noise is read from
/// sample `noise_start` on, and repeats if it runs out. Nothing is clipped.
/// \throws std::invalid_argument if the speech or the part of the noise in use is silent, empty or
/// not finite, or unless the SNR is from -100 to 100 dB.
[[nodiscard]] inline std::vector<float> mix_at_snr(std::span<const float> speech,
                                                   std::span<const float> noise, double snr_db,
                                                   std::size_t noise_start = 0) {
  kit::require_range("the SNR", snr_db, -100, 100);
  detail::require_audible("the speech", speech);
  std::vector<float> mixture(noise.empty() ? 0 : speech.size());
  for (std::size_t n = 0; n < mixture.size(); ++n) {
    mixture[n] = noise[(noise_start + n) % noise.size()];
  }
  detail::require_audible("the noise", mixture);
  const double gain = std::sqrt(detail::energy_of(speech) / detail::energy_of(mixture)) *
                      std::pow(10, -snr_db / 20);
  for (std::size_t n = 0; n < mixture.size(); ++n) {
    mixture[n] = static_cast<float>(speech[n] + gain * mixture[n]);
  }
  return mixture;
}

}  // namespace clarica
