#pragma once

#include <cmath>
#include <vector>

namespace clarica::cli {

/// Round values from `low` to `high` for an axis, at most `most` + 1 of them.
inline std::vector<double> axis_ticks(double low, double high, int most) {
  if (high <= low) return {low};
  const double least_step = (high - low) / most;
  const double unit = std::pow(10, std::floor(std::log10(least_step)));
  double step = 10 * unit;
  for (const double factor : {5, 2, 1}) {
    if (factor * unit >= least_step) step = factor * unit;
  }
  std::vector<double> ticks;
  for (auto i = std::llround(std::ceil(low / step)); static_cast<double>(i) * step <= high; ++i) {
    ticks.push_back(static_cast<double>(i) * step);
  }
  return ticks;
}

}  // namespace clarica::cli
