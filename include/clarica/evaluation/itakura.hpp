#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <span>
#include <vector>

#include "clarica/evaluation/signals.hpp"

namespace clarica {
namespace detail {

/// Lags 0 to `order` of a windowed frame. A floor 90 dB down keeps prediction well posed.
inline std::vector<double> autocorrelation(std::span<const float> frame,
                                           const std::vector<double>& window, std::size_t order) {
  std::vector<double> x(window.size() + order);
  for (std::size_t n = 0; n < window.size(); ++n) x[n] = window[n] * frame[n];
  std::vector<double> lags(order + 1);
  for (std::size_t n = 0; n < window.size(); ++n) {
    for (std::size_t k = 0; k <= order; ++k) lags[k] += x[n] * x[n + k];
  }
  lags[0] *= 1 + 1e-9;
  return lags;
}

/// The prediction-error filter, by the Levinson-Durbin recursion. Silence predicts nothing.
inline std::vector<double> error_filter(const std::vector<double>& lags) {
  std::vector<double> filter{1};
  for (double error = lags[0]; filter.size() < lags.size() && error > 0;) {
    const std::size_t order = filter.size();
    double reflection = 0;
    for (std::size_t k = 0; k < order; ++k) reflection -= filter[k] * lags[order - k] / error;
    filter.push_back(0);
    const std::vector<double> last = filter;
    for (std::size_t k = 1; k <= order; ++k) filter[k] += reflection * last[order - k];
    error *= 1 - reflection * reflection;
  }
  return filter;
}

/// a' R a: the energy that a filter leaves of a signal with these lags.
inline double residual_energy(const std::vector<double>& filter, const std::vector<double>& lags) {
  double sum = 0;
  for (std::size_t i = 0; i < filter.size(); ++i) {
    for (std::size_t j = 0; j < filter.size(); ++j) {
      sum += filter[i] * filter[j] * lags[std::max(i, j) - std::min(i, j)];
    }
  }
  return sum;
}

}  // namespace detail

/// The Itakura distance between spectral envelopes: 0 if they have the same shape, and otherwise
/// positive. It is the mean of log(b' R b / a' R a), where R is the clean frame's autocorrelation,
/// and a and b are the prediction-error filters of the clean frame and of the estimate.
///
/// Frames are Hamming-windowed, 30 ms long (or the whole of a shorter signal) and half overlapped.
/// Those more than 40 dB under the loudest are left out. The order is 2 plus the rate in
/// kilohertz, up to 50.
/// \throws std::invalid_argument as `segmental_snr` does.
[[nodiscard]] inline double itakura_distance(std::span<const float> clean,
                                             std::span<const float> estimate, int sample_rate) {
  detail::checked_rate(sample_rate);
  detail::require_pair(clean, estimate);
  const auto order = static_cast<std::size_t>(std::min(2 + sample_rate / 1000, 50));
  const auto size = std::min(static_cast<std::size_t>(sample_rate * 3 / 100), clean.size());
  std::vector<double> window(size);
  for (std::size_t n = 0; n < size; ++n) {
    const double turns = (static_cast<double>(n) + 0.5) / static_cast<double>(size);
    window[n] = 0.54 - 0.46 * std::cos(2 * std::numbers::pi * turns);
  }
  std::vector<std::size_t> starts;
  for (std::size_t n = 0; n + size < clean.size(); n += size / 2) starts.push_back(n);
  starts.push_back(clean.size() - size);
  const auto energy_at = [&](std::size_t n) { return detail::energy_of(clean.subspan(n, size)); };
  double loudest = 0;
  for (const std::size_t n : starts) loudest = std::max(loudest, energy_at(n));

  double sum = 0;
  double count = 0;
  for (const std::size_t n : starts) {
    if (energy_at(n) < detail::pause_energy_ratio * loudest) continue;
    const std::vector<double> lags = detail::autocorrelation(clean.subspan(n), window, order);
    const std::vector<double> other = detail::autocorrelation(estimate.subspan(n), window, order);
    sum += std::log(detail::residual_energy(detail::error_filter(other), lags) /
                    detail::residual_energy(detail::error_filter(lags), lags));
    ++count;
  }
  return std::max(sum / count, 0.0);
}

}  // namespace clarica
