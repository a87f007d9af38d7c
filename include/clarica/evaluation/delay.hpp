#pragma once

#include <algorithm>
#include <bit>
#include <complex>
#include <cstddef>
#include <span>
#include <vector>

#include "clarica/core/eigen.hpp"
#include "clarica/evaluation/signals.hpp"
// After core/eigen.hpp, which must be the first to include Eigen.
#include <unsupported/Eigen/FFT>

namespace clarica {

/// By how many samples `other` is later than `reference`, up to five seconds either way. It is the
/// peak of their cross-correlation, with its spectrum flattened so that hum and pitch make no peaks
/// of their own; and 0 unless that peak is clearly over the rest.
[[nodiscard]] inline std::ptrdiff_t find_delay(std::span<const float> reference,
                                               std::span<const float> other, int sample_rate) {
  const std::ptrdiff_t rate = detail::checked_rate(sample_rate);
  if (reference.empty() || other.empty()) return 0;
  // Some seconds around the loudest moment are enough, however long the signals are.
  const auto quieter = [](float a, float b) { return std::abs(a) < std::abs(b); };
  const std::ptrdiff_t loudest =
      std::max_element(reference.begin(), reference.end(), quieter) - reference.begin();
  const auto around = [&](std::span<const float> signal, std::ptrdiff_t reach) {
    const std::ptrdiff_t first = std::clamp(loudest - reach, std::ptrdiff_t{0}, std::ssize(signal));
    return std::pair(first, std::min(loudest + reach, std::ssize(signal)) - first);
  };
  const auto [x_first, x_count] = around(reference, 3 * rate);
  const auto [y_first, y_count] = around(other, 8 * rate);
  const auto size =
      static_cast<Index>(std::bit_ceil(static_cast<std::size_t>(x_count + y_count + 4)));

  thread_local Eigen::FFT<float> fft({}, Eigen::FFT<float>::HalfSpectrum);
  Eigen::ArrayXf samples(size);
  const auto spectrum_of = [&](std::span<const float> part) {
    std::fill(std::copy(part.begin(), part.end(), samples.data()), samples.data() + size, 0.0F);
    samples /= samples.abs().maxCoeff() + 1e-30F;
    Eigen::ArrayXcf spectrum(size / 2 + 1);
    fft.fwd(spectrum.data(), samples.data(), size);
    return spectrum;
  };
  Eigen::ArrayXcf cross = spectrum_of(reference.subspan(x_first, x_count)).conjugate();
  cross *= spectrum_of(other.subspan(y_first, y_count));
  const Eigen::ArrayXf magnitude = cross.abs2().sqrt();
  cross *= (magnitude + 0.01F * magnitude.mean() + 1e-30F).inverse();
  fft.inv(samples.data(), cross.data(), size);

  samples = samples.abs();
  Index peak = 0;
  const float highest = samples.maxCoeff(&peak);
  const Index aligned = (x_first - y_first) % size;
  if (highest < 10 * std::sqrt(samples.square().mean()) || highest < 1.2F * samples[aligned])
    return 0;
  return (peak < y_count ? peak : peak - size) + y_first - x_first;
}

/// A signal with this delay taken out, and cut or filled with zeros to this length.
[[nodiscard]] inline std::vector<float> without_delay(std::span<const float> signal,
                                                      std::ptrdiff_t delay, std::size_t length) {
  std::vector<float> result(length);
  const std::ptrdiff_t end = std::min(std::ssize(result), std::ssize(signal) - delay);
  for (std::ptrdiff_t n = std::max<std::ptrdiff_t>(-delay, 0); n < end; ++n)
    result[n] = signal[n + delay];
  return result;
}

}  // namespace clarica
