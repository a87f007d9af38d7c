#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>

#include "clarica/core/rate.hpp"

namespace clarica::detail {

inline double inner_product(std::span<const float> a, std::span<const float> b) {
  double sum = 0;
  for (std::size_t n = 0; n < a.size(); ++n) sum += double{a[n]} * b[n];
  return sum;
}

inline double energy_of(std::span<const float> signal) { return inner_product(signal, signal); }

inline void require_finite(const std::string& name, std::span<const float> signal) {
  if (!std::all_of(signal.begin(), signal.end(), is_finite)) {
    refuse(name + " holds a NaN or an infinity");
  }
}

inline void require_audible(const std::string& name, std::span<const float> signal) {
  require_finite(name, signal);
  if (energy_of(signal) == 0) refuse(name + (signal.empty() ? " is empty" : " is silent"));
}

/// What every measure asks of its two signals.
inline void require_pair(std::span<const float> clean, std::span<const float> estimate) {
  if (clean.size() != estimate.size()) {
    refuse("the clean signal has " + std::to_string(clean.size()) +
           " samples, and the one to score has " + std::to_string(estimate.size()));
  }
  require_audible("the clean signal", clean);
  require_finite("the signal to score", estimate);
}

/// Frames more than 40 dB under the loudest clean one count as pauses.
inline constexpr double pause_energy_ratio = 1e-4;

}  // namespace clarica::detail
