#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "clarica/model/model.hpp"

namespace clarica {
namespace kit {

/// c(q) of the generalised Gaussian.
inline double ggm_rate(double q) {
  return std::pow(std::tgamma(3 / q) / std::tgamma(1 / q), q / 2);
}

/// omega(q) of the generalised Gaussian.
inline double ggm_peak(double q) {
  return q * std::sqrt(std::tgamma(3 / q)) / (2 * std::pow(std::tgamma(1 / q), 1.5));
}

}  // namespace kit

namespace detail {

/// The maximum of a smooth unimodal function: a golden-section search, then the top of a parabola.
/// The search alone would jump whenever rounding tipped one of its comparisons.
template <class Function>
double argmax(Function f, double low, double high, double spacing) {
  constexpr double shrink = std::numbers::phi - 1;
  double far_end = low;
  double near_end = high;
  double inner = far_end + shrink * (near_end - far_end);
  double best = f(inner);
  while (std::abs(near_end - far_end) > spacing / 4) {
    const double probe = far_end + near_end - inner;
    const double value = f(probe);
    if (value > best) {
      near_end = std::exchange(inner, probe);
      best = value;
    } else {
      far_end = std::exchange(near_end, probe);
    }
  }
  const double below = f(inner - spacing);
  const double above = f(inner + spacing);
  const double bend = 2 * best - below - above;
  return std::clamp(bend > 0 ? inner + spacing * (above - below) / (2 * bend) : inner, low, high);
}

}  // namespace detail

/// Measures one component from its samples, which are taken to have zero mean.
///
/// The exponent is the MAP estimate for the samples scaled to unit variance (Kong et al. 2004,
/// eqs. 4 and 5), under a gamma prior of shape 2 and scale 2 on 2 / q.
template <class Derived>
ComponentStatistics fit_component(const Eigen::ArrayBase<Derived>& samples) {
  constexpr float tiny = 1e-12F;
  using Array = Eigen::Array<typename Derived::Scalar, Eigen::Dynamic, 1>;
  const Array magnitude = samples.abs();
  const float rms = std::max(std::sqrt(magnitude.square().mean()), tiny);
  const Array log_magnitude = (magnitude / rms).max(1e-4F).log();
  const auto count = static_cast<double>(magnitude.size());
  const auto log_posterior = [&](double log_q) {
    const double q = std::exp(log_q);
    const double moment = (static_cast<float>(q) * log_magnitude).exp().mean();
    return count * (std::log(kit::ggm_peak(q)) - kit::ggm_rate(q) * moment) - log_q - 1 / q;
  };
  const double log_q =
      detail::argmax(log_posterior, std::log(min_exponent), std::log(max_exponent), 0.05);
  return {rms, std::max(magnitude.mean(), tiny),
          std::clamp(static_cast<float>(std::exp(log_q)), min_exponent, max_exponent)};
}

}  // namespace clarica
