#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <vector>

// The two methods that Kong et al. compare theirs with.

namespace papers {

inline float median(std::vector<float> values) {
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

/// The running median of an odd number of samples, with zeros past the ends.
inline std::vector<float> median_filter(const std::vector<float>& x, std::size_t width) {
  std::vector<float> padded(width / 2);
  padded.insert(padded.end(), x.begin(), x.end());
  padded.resize(x.size() + width - 1);
  std::vector<float> y(x.size());
  for (std::size_t n = 0; n < y.size(); ++n) {
    y[n] = median({padded.data() + n, padded.data() + n + width});
  }
  return y;
}

/// Calls `use(sample, coefficient, weight)` for each entry of the orthogonal matrix of one level of
/// the periodic db3 wavelet transform. The approximation comes first, and then the detail.
template <class Use>
void for_each_db3_weight(std::size_t size, Use use) {
  const double a = std::sqrt(10.0);
  const double b = std::sqrt(5 + 2 * a);
  const std::array low{1 + a + b,          5 + a + 3 * b, 10 - 2 * a + 2 * b,
                       10 - 2 * a - 2 * b, 5 + a - 3 * b, 1 + a - b};
  const double scale = std::numbers::sqrt2 / 32;
  for (std::size_t i = 0; i < size / 2; ++i) {
    for (std::size_t k = 0; k < low.size(); ++k) {
      const double high = k % 2 == 0 ? low[5 - k] : -low[5 - k];
      use((2 * i + k) % size, i, static_cast<float>(scale * low[k]));
      use((2 * i + k) % size, size / 2 + i, static_cast<float>(scale * high));
    }
  }
}

/// Soft thresholding of three levels of db3 details at the minimax threshold, with the noise's
/// deviation taken from the median of the finest. The length must be a multiple of 8.
inline std::vector<float> wavelet_filter(std::vector<float> x) {
  const std::size_t length = x.size();
  const auto transform = [&](std::size_t size, bool inverse) {
    std::vector<float> y(size);
    for_each_db3_weight(size, [&](std::size_t n, std::size_t k, float weight) {
      y[inverse ? n : k] += weight * x[inverse ? k : n];
    });
    std::ranges::copy(y, x.begin());
  };
  for (const std::size_t size : {length, length / 2, length / 4}) transform(size, false);

  std::vector<float> finest(length / 2);
  for (std::size_t i = 0; i < finest.size(); ++i) finest[i] = std::abs(x[length / 2 + i]);
  const float deviation = median(finest) / 0.6745F;
  const float threshold = deviation * (0.3936F + 0.1829F * std::log2(static_cast<float>(length)));
  for (std::size_t i = length / 8; i < length; ++i) x[i] -= std::clamp(x[i], -threshold, threshold);

  for (const std::size_t size : {length / 4, length / 2, length}) transform(size, true);
  return x;
}

}  // namespace papers
