#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <span>
#include <vector>

#include "clarica/evaluation/snr.hpp"

// Measures of what a listener notices, and a plain ratio of energies hides.

namespace clarica {
namespace detail {

/// The A-weighting of IEC 61672, up to a constant: four first-order high passes and two low passes.
inline std::vector<float> a_weighted(std::span<const float> signal, int sample_rate) {
  std::vector<float> result(signal.begin(), signal.end());
  for (const double hertz : {20.6, 20.6, 107.7, 737.9, 12194.0, 12194.0}) {
    if (hertz > 0.45 * sample_rate) break;
    const double warped = std::tan(std::numbers::pi * hertz / sample_rate);
    const double weight = warped / (1 + warped);
    double state = 0;
    for (float& x : result) {
      const double step = weight * (x + 1e-30 - state);
      const double low = state + step;
      state = low + step;
      x = static_cast<float>(hertz < 1000 ? x - low : low);
    }
  }
  return result;
}

}  // namespace detail

/// `si_sdr` after both signals are A-weighted, so that rumble counts as little as it is heard.
/// \throws std::invalid_argument as `segmental_snr` does.
[[nodiscard]] inline double weighted_sdr(std::span<const float> clean,
                                         std::span<const float> estimate, int sample_rate) {
  detail::checked_rate(sample_rate);
  detail::require_pair(clean, estimate);
  return si_sdr(detail::a_weighted(clean, sample_rate), detail::a_weighted(estimate, sample_rate));
}

/// Of the 20 ms frames within 20 dB of the loudest, the percentage that come out over 10 dB too
/// low.
/// \throws std::invalid_argument as `segmental_snr` does.
[[nodiscard]] inline double percent_cut(std::span<const float> clean,
                                        std::span<const float> estimate, int sample_rate) {
  const auto size = static_cast<std::size_t>(detail::checked_rate(sample_rate) / 50);
  detail::require_pair(clean, estimate);
  const auto energy = [&](std::span<const float> signal, std::size_t first) {
    return detail::energy_of(signal.subspan(first, std::min(size, signal.size() - first)));
  };
  double loudest = 0;
  for (std::size_t n = 0; n < clean.size(); n += size)
    loudest = std::max(loudest, energy(clean, n));
  double active = 0;
  double cut = 0;
  for (std::size_t n = 0; n < clean.size(); n += size) {
    if (energy(clean, n) <= loudest / 100) continue;
    ++active;
    cut += energy(estimate, n) < energy(clean, n) / 10 ? 1 : 0;
  }
  return 100 * cut / active;
}

}  // namespace clarica
