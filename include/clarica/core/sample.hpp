#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstdint>

#include "clarica/core/namespaces.hpp"

namespace clarica {

/// The types that audio buffers may hold. Their scale is free, since no result depends on level.
template <class T>
concept Sample = std::same_as<T, float> || std::same_as<T, double> || std::same_as<T, std::int16_t>;

namespace detail {

/// Orders floats by magnitude, with NaN last. These tests read bits so that -ffast-math keeps them.
constexpr std::uint32_t magnitude_bits(float x) {
  return std::bit_cast<std::uint32_t>(x) & 0x7fff'ffffU;
}

constexpr bool is_nan(float x) { return magnitude_bits(x) > 0x7f80'0000U; }

/// Squares of magnitudes in this range, and their sums, neither overflow nor turn denormal.
inline constexpr float smallest_sample = 0x1p-44F;
inline constexpr float largest_sample = 0x1p32F;

/// A sample as the pipeline takes it: zero unless its magnitude is in the range above.
template <Sample T>
constexpr float from_sample(T sample) {
  const auto x = static_cast<float>(sample);
  constexpr std::uint32_t low = magnitude_bits(smallest_sample);
  constexpr std::uint32_t high = magnitude_bits(largest_sample);
  const std::uint32_t keep = magnitude_bits(x) - low <= high - low ? ~0U : 0U;
  return std::bit_cast<float>(std::bit_cast<std::uint32_t>(x) & keep);
}

/// Integers round to nearest and saturate.
template <Sample T>
constexpr T to_sample(float x) {
  if constexpr (std::integral<T>) {
    return static_cast<T>(std::clamp(x + (x < 0 ? -0.5F : 0.5F), -32768.0F, 32767.0F));
  } else {
    return x;
  }
}

}  // namespace detail

namespace kit {

/// Unlike `std::isfinite`, it holds under -ffast-math.
constexpr bool is_finite(float x) { return detail::magnitude_bits(x) < 0x7f80'0000U; }

}  // namespace kit
}  // namespace clarica
