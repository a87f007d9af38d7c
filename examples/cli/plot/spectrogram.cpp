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
      window_(std::bit_ceil(static_cast<std::size_t>(sample_rate) / 20)),
      pending_(window_.size() / 2),  // Centres the first window on the first sample.
      hop_(window_.size() / 16) {
  const auto size = static_cast<float>(window_.size());
  for (std::size_t n = 0; n < window_.size(); ++n) {
    const float sine = std::sin(std::numbers::pi_v<float> * static_cast<float>(n) / size);
    window_[n] = 4 * sine * sine / size;
  }
  std::size_t bin = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    while (height_of((static_cast<double>(bin) + 0.5) * sample_rate / size) * rows <
           static_cast<double>(row) + 0.5)
      ++bin;
    edges_.push_back(std::min(bin, window_.size() / 2 - 1));
  }
  edges_.push_back(window_.size() / 2);
}

double Spectrogram::height_of(double hertz) const {
  return std::log1p(hertz / 100) / std::log1p(sample_rate_ / 200.0);
}

void Spectrogram::add(std::span<const float> samples) {
  for (std::size_t i = 0; i < samples.size(); i += channels_, ++frames_) {
    pending_.push_back(detail::from_sample(samples[i]));
  }
  thread_local Eigen::FFT<float> fft;
  const std::size_t size = window_.size();
  std::vector<float> values(size);
  std::vector<std::complex<float>> spectrum(size);
  std::vector<float> power(rows);
  std::size_t start = 0;
  for (; start + size <= pending_.size(); start += hop_) {
    for (std::size_t n = 0; n < size; ++n) values[n] = window_[n] * pending_[start + n];
    fft.fwd(spectrum.data(), values.data(), static_cast<Eigen::Index>(size));
    for (std::size_t row = 0; row < rows; ++row) {
      const std::size_t count = std::max<std::size_t>(edges_[row + 1] - edges_[row], 1);
      power[row] = 0;
      for (std::size_t k = 0; k < count; ++k)
        power[row] += std::norm(spectrum[edges_[row] + k]) / static_cast<float>(count);
    }
    add_window(power);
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

float Spectrogram::power(std::size_t column, std::size_t columns, std::size_t row) const {
  if (columns_.empty()) return 0;
  const auto [left, right] = covered(column, columns, columns_.size());
  float sum = 0;
  std::size_t count = 0;
  for (std::size_t x = left; x < right; ++x) {
    sum += columns_[x].sum[row];
    count += columns_[x].windows;
  }
  return sum / static_cast<float>(count);
}

}  // namespace clarica::cli
