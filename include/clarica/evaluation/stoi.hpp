#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstddef>
#include <numbers>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include "clarica/core/resample.hpp"
#include "clarica/evaluation/signals.hpp"
// After resample.hpp, since core/eigen.hpp must be the first to include Eigen.
#include <unsupported/Eigen/FFT>

namespace clarica {
namespace detail {

/// The steps of STOI, on signals at 10 kHz.
class Stoi {
 public:
  static constexpr int sample_rate = 10000;

  Stoi() {
    for (std::size_t n = 0; n < size; ++n) {
      window_[n] = 0.5 - 0.5 * std::cos(2 * std::numbers::pi * static_cast<double>(n + 1) / 257);
    }
  }

  [[nodiscard]] std::optional<double> score(std::span<const float> clean,
                                            std::span<const float> estimate) const {
    const std::vector<std::size_t> starts = active_frames(clean);
    if (starts.size() <= segment) return std::nullopt;
    const Envelopes x = envelopes(clean, starts);
    const Envelopes y = envelopes(estimate, starts);
    const std::size_t segments = x[0].size() - segment + 1;
    double sum = 0;
    for (std::size_t band = 0; band < bands; ++band) {
      for (std::size_t i = 0; i < segments; ++i) sum += correlation(&x[band][i], &y[band][i]);
    }
    return sum / static_cast<double>(bands * segments);
  }

 private:
  static constexpr std::size_t size = 256;
  static constexpr std::size_t hop = size / 2;
  static constexpr std::size_t bands = 15;
  static constexpr std::size_t segment = 30;
  using Envelopes = std::array<std::vector<double>, bands>;

  /// Where each frame starts, pauses left out.
  [[nodiscard]] std::vector<std::size_t> active_frames(std::span<const float> clean) const {
    std::vector<double> energies;
    double loudest = 0;
    for (std::size_t first = 0; first + size < clean.size(); first += hop) {
      double energy = 0;
      for (std::size_t n = 0; n < size; ++n) energy += std::norm(window_[n] * clean[first + n]);
      energies.push_back(energy);
      loudest = std::max(loudest, energy);
    }
    std::vector<std::size_t> starts;
    for (std::size_t i = 0; i < energies.size(); ++i) {
      if (energies[i] > pause_energy_ratio * loudest) starts.push_back(i * hop);
    }
    return starts;
  }

  /// The first bin of a third-octave band; the lowest is centred on 150 Hz.
  static std::size_t edge(std::size_t band) {
    const double hertz = 150 * std::exp2((static_cast<double>(band) - 0.5) / 3);
    return static_cast<std::size_t>(std::lround(hertz * 2 * size / sample_rate));
  }

  /// Joins the chosen frames into one signal, and gives each band's magnitude over time.
  [[nodiscard]] Envelopes envelopes(std::span<const float> signal,
                                    const std::vector<std::size_t>& starts) const {
    std::vector<double> joined((starts.size() + 1) * hop);
    for (std::size_t i = 0; i < starts.size(); ++i) {
      for (std::size_t n = 0; n < size; ++n) {
        joined[i * hop + n] += window_[n] * signal[starts[i] + n];
      }
    }
    Eigen::FFT<double> fft;
    std::vector<double> frame(2 * size);
    std::vector<std::complex<double>> spectrum;
    Envelopes result;
    for (std::size_t first = 0; first + size < joined.size(); first += hop) {
      for (std::size_t n = 0; n < size; ++n) frame[n] = window_[n] * joined[first + n];
      fft.fwd(spectrum, frame);
      for (std::size_t band = 0, bin = edge(0); band < bands; ++band) {
        double energy = 0;
        for (const std::size_t end = edge(band + 1); bin < end; ++bin) {
          energy += std::norm(spectrum[bin]);
        }
        result[band].push_back(std::sqrt(energy));
      }
    }
    return result;
  }

  /// Of one segment, after y is scaled to x and clipped at a distortion ratio of -15 dB.
  static double correlation(const double* x, const double* y) {
    const auto dot = [](const double* a, const double* b) {
      return std::inner_product(a, a + segment, b, 0.0);
    };
    if (dot(y, y) == 0) return 0;
    const double gain = std::sqrt(dot(x, x) / dot(y, y));
    const double ceiling = 1 + std::pow(10, 15.0 / 20);
    std::array<double, segment> a{};
    std::array<double, segment> b{};
    for (std::size_t i = 0; i < segment; ++i) {
      a[i] = x[i];
      b[i] = std::min(gain * y[i], ceiling * x[i]);
    }
    for (auto* values : {&a, &b}) {
      const double mean = std::accumulate(values->begin(), values->end(), 0.0) / segment;
      for (double& value : *values) value -= mean;
    }
    const double norms = std::sqrt(dot(a.data(), a.data()) * dot(b.data(), b.data()));
    return norms > 0 ? dot(a.data(), b.data()) / norms : 0;
  }

  std::array<double, size> window_{};
};

}  // namespace detail

/// Short-time objective intelligibility (Taal, Hendriks, Heusdens and Jensen 2011): 1 for the clean
/// signal, and about 0 for one that has nothing of it. It is empty if `clean` holds less than
/// 0.41 s of speech, pauses aside.
/// \throws std::invalid_argument as `segmental_snr` does.
[[nodiscard]] inline std::optional<double> stoi(std::span<const float> clean,
                                                std::span<const float> estimate, int sample_rate) {
  detail::checked_rate(sample_rate);
  detail::require_pair(clean, estimate);
  return detail::Stoi().score(detail::resample(clean, sample_rate, detail::Stoi::sample_rate),
                              detail::resample(estimate, sample_rate, detail::Stoi::sample_rate));
}

}  // namespace clarica
