#pragma once

#include <array>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <string_view>

#include "clarica/core/sample.hpp"

namespace clarica {
namespace detail {

/// The one way out for errors: throws, or prints and aborts in a build without exceptions.
template <class Exception>
[[noreturn]] void fail(const Exception& error) {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
  throw error;
#else
  static_cast<void>(std::fprintf(stderr, "clarica: %s\n", error.what()));
  std::abort();
#endif
}

inline std::string to_text(double value) {
  std::array<char, 32> text{};
  static_cast<void>(std::snprintf(text.data(), text.size(), "%.7g", value));
  return text.data();
}

}  // namespace detail

namespace kit {

/// Refuses an argument, with `std::invalid_argument`.
[[noreturn]] inline void refuse(const std::string& cause) {
  detail::fail(std::invalid_argument(cause));
}

/// Refuses a value outside [low, high], NaN included, and states the valid range.
inline void require_range(std::string_view name, double value, double low, double high) {
  if (!is_finite(static_cast<float>(value)) || value < low || value > high) {
    refuse(std::string(name) + " must be from " + detail::to_text(low) + " to " +
           detail::to_text(high) + ", not " + detail::to_text(value));
  }
}

/// Refuses the limits of an iteration if they are out of range.
inline void require_stopping_rule(int max_iterations, double tolerance) {
  require_range("max_iterations", max_iterations, 1, 1e6);
  require_range("tolerance", tolerance, 0, 1);
}

}  // namespace kit
}  // namespace clarica
