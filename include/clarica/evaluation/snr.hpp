#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>

#include "clarica/evaluation/signals.hpp"

// Each measure takes one channel of clean speech, and an estimate of it that is aligned in time.

namespace clarica {

/// `snr` and `si_sdr` stay within plus and minus this many decibels, so that a perfect or a silent
/// estimate does not make a mean infinite.
inline constexpr double snr_limit_db = 150;

namespace detail {

/// The energy of estimate - gain * clean.
inline double error_energy(std::span<const float> clean, std::span<const float> estimate,
                           double gain = 1) {
  double sum = 0;
  for (std::size_t n = 0; n < clean.size(); ++n) {
    const double error = estimate[n] - gain * clean[n];
    sum += error * error;
  }
  return sum;
}

inline double limited_decibels(double signal, double error, double limit) {
  if (signal == 0) return -limit;
  if (error == 0) return limit;
  return std::clamp(10 * std::log10(signal / error), -limit, limit);
}

}  // namespace detail

/// The signal-to-noise ratio over the whole signal, in decibels.
/// \throws std::invalid_argument if the lengths differ, a sample is not finite, or `clean` is
/// silent or empty.
[[nodiscard]] inline double snr(std::span<const float> clean, std::span<const float> estimate) {
  detail::require_pair(clean, estimate);
  return detail::limited_decibels(detail::energy_of(clean), detail::error_energy(clean, estimate),
                                  snr_limit_db);
}

/// The scale-invariant signal-to-distortion ratio, in decibels: the SNR against the multiple of
/// `clean` that is nearest to the estimate.
/// \throws std::invalid_argument as `snr` does.
[[nodiscard]] inline double si_sdr(std::span<const float> clean, std::span<const float> estimate) {
  detail::require_pair(clean, estimate);
  const double energy = detail::energy_of(clean);
  const double gain = detail::inner_product(clean, estimate) / energy;
  return detail::limited_decibels(gain * gain * energy, detail::error_energy(clean, estimate, gain),
                                  snr_limit_db);
}

/// The mean SNR of 20 ms segments, each limited to plus and minus 20 dB. The last segment may be
/// shorter, and those in which both signals are digital silence are left out.
/// \throws std::invalid_argument as `snr` does, or unless the rate is from 8,000 to 192,000 Hz.
[[nodiscard]] inline double segmental_snr(std::span<const float> clean,
                                          std::span<const float> estimate, int sample_rate) {
  detail::checked_rate(sample_rate);
  detail::require_pair(clean, estimate);
  const auto size = static_cast<std::size_t>(sample_rate / 50);
  double sum = 0;
  double count = 0;
  for (std::size_t first = 0; first < clean.size(); first += size) {
    const auto segment = clean.subspan(first, std::min(size, clean.size() - first));
    const double signal = detail::energy_of(segment);
    const double error = detail::error_energy(segment, estimate.subspan(first));
    if (signal + error == 0) continue;
    sum += detail::limited_decibels(signal, error, 20);
    ++count;
  }
  return sum / count;
}

}  // namespace clarica
