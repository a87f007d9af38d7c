#pragma once

#include "clarica/core/error.hpp"

namespace clarica {

inline constexpr int min_sample_rate = 8000;    ///< In hertz.
inline constexpr int max_sample_rate = 192000;  ///< In hertz.

namespace detail {

inline int checked_rate(int sample_rate) {
  require_range("sample_rate", sample_rate, min_sample_rate, max_sample_rate);
  return sample_rate;
}

}  // namespace detail
}  // namespace clarica
