#pragma once

#include <cstddef>
#include <iomanip>
#include <sstream>
#include <string>

namespace clarica::cli {

/// A number with a fixed count of decimals.
inline std::string fixed(double value, int decimals) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(decimals) << value;
  const std::string result = text.str();
  const bool minus_zero = result[0] == '-' && result.find_first_not_of("-0.") == std::string::npos;
  return minus_zero ? result.substr(1) : result;
}

/// A number with no more decimals than it needs.
inline std::string brief(double value) {
  std::ostringstream text;
  text << value + 0.0;  // The sum turns -0 into 0.
  return text.str();
}

/// "1 file", "2 files".
inline std::string counted(std::size_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

}  // namespace clarica::cli
