#pragma once

#include <vector>

#include "clarica/core/lane_tools.hpp"

namespace clarica::kit {

/// A frame's power as seen through a second difference. White noise gives its variance, while
/// voiced speech, which lies low in the spectrum, hardly shows.
inline float high_band_power(const float* x, Index size) {
  float sum = 0;
  for (Index n = 2; n < size; ++n) {
    const float difference = x[n] - 2 * x[n - 1] + x[n - 2];
    sum += difference * difference;
  }
  return size > 2 ? sum / static_cast<float>(6 * (size - 2)) : 0;
}

/// Each coefficient's variance under white noise of unit variance: diag(W W').
template <class Analyse>
std::vector<float> white_response(Index size, const Analyse& analyse) {
  std::vector<float> impulse(size);
  std::vector<float> y(size);
  std::vector<float> variance(size);
  for (Index n = 0; n < size; ++n) {
    impulse[n] = 1;
    analyse(ConstValues(impulse.data(), size), Values(y.data(), size));
    impulse[n] = 0;
    for (Index i = 0; i < size; ++i) variance[i] += y[i] * y[i];
  }
  return variance;
}

}  // namespace clarica::kit
