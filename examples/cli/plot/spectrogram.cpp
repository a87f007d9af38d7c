#include "plot/spectrogram.hpp"

#include <algorithm>
#include <bit>
#include <clarica/core/sample.hpp>
#include <cmath>
#include <complex>
#include <numbers>
#include <unsupported/Eigen/FFT>
#include <utility>

namespace clarica::cli {
namespace {

/// The part of `count` things that cell `index` of `cells` covers; never empty.
std::pair<std::size_t, std::size_t> covered(std::size_t index, std::size_t cells,
                                            std::size_t count) {
  const std::size_t first = index * count / cells;
  return {first, std::max(first + 1, (index + 1) * count / cells)};
}

}  // namespace

Spectrogram::Spectrogram(int sample_rate, std::size_t channels)
    : sample_rate_(sample_rate),
      channels_(channels),
      window_(std::bit_ceil(static_cast<std::size_t>(sample_rate) / 50)),
      pending_(window_.size() / 2),  // Centres the first window on the first sample.
      hop_(window_.size() / 8) {
  const auto size = static_cast<float>(window_.size());
  for (std::size_t n = 0; n < window_.size(); ++n) {
    const float sine = std::sin(std::numbers::pi_v<float> * static_cast<float>(n) / size);
    window_[n] = 4 * sine * sine / size;
  }
}

void Spectrogram::add(std::span<const float> samples) {
  for (std::size_t i = 0; i < samples.size(); i += channels_, ++frames_) {
    pending_.push_back(detail::from_sample(samples[i]));
  }
  thread_local Eigen::FFT<float> fft;
  const std::size_t size = window_.size();
  std::vector<float> values(size);
  std::vector<std::complex<float>> spectrum(size);
  std::size_t start = 0;
  for (; start + size <= pending_.size(); start += hop_) {
    for (std::size_t n = 0; n < size; ++n) values[n] = window_[n] * pending_[start + n];
    fft.fwd(spectrum.data(), values.data(), static_cast<Eigen::Index>(size));
    for (std::size_t k = 0; k < size / 2; ++k) values[k] = std::norm(spectrum[k]);
    add_window(std::span(values).first(size / 2));
  }
  pending_.erase(pending_.begin(), pending_.begin() + static_cast<std::ptrdiff_t>(start));
}

void Spectrogram::add_window(std::span<const float> power) {
  constexpr std::size_t most_columns = 2048;
  const auto accumulate = [](Column& column, std::span<const float> more, std::size_t windows) {
    std::ranges::transform(column.sum, more, column.sum.begin(), std::plus());
    column.windows += windows;
  };
  if (columns_.empty() || columns_.back().windows >= windows_per_column_) {
    columns_.push_back({std::vector<float>(power.size())});
  }
  accumulate(columns_.back(), power, 1);
  if (columns_.size() < most_columns || columns_.back().windows < windows_per_column_) return;

  for (std::size_t i = 0; i < most_columns / 2; ++i) {
    accumulate(columns_[2 * i], columns_[2 * i + 1].sum, columns_[2 * i + 1].windows);
    std::swap(columns_[i], columns_[2 * i]);
  }
  columns_.resize(most_columns / 2);
  (hop_ < window_.size() ? hop_ : windows_per_column_) *= 2;
}

float Spectrogram::power(std::size_t column, std::size_t columns, std::size_t row,
                         std::size_t rows) const {
  if (columns_.empty()) return 0;
  const auto [left, right] = covered(column, columns, columns_.size());
  const auto [low, high] = covered(row, rows, window_.size() / 2);
  float sum = 0;
  std::size_t count = 0;
  for (std::size_t x = left; x < right; ++x) {
    for (std::size_t k = low; k < high; ++k) sum += columns_[x].sum[k];
    count += columns_[x].windows * (high - low);
  }
  return sum / static_cast<float>(count);
}

}  // namespace clarica::cli
