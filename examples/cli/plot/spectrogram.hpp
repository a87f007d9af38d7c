#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace clarica::cli {

/// The power of a signal's first channel over time and frequency. Columns merge as the signal
/// grows, so its length need not be known, and memory is bounded.
class Spectrogram {
 public:
  static constexpr std::size_t rows = 320;

  Spectrogram(int sample_rate, std::size_t channels);

  /// Takes more interleaved frames.
  void add(std::span<const float> samples);

  [[nodiscard]] int sample_rate() const { return sample_rate_; }
  [[nodiscard]] double seconds() const { return static_cast<double>(frames_) / sample_rate_; }

  /// Where a frequency lies on the axis, from 0 to 1. The axis is logarithmic over 100 Hz, so that
  /// hum and pitch have room, and turns linear below.
  [[nodiscard]] double height_of(double hertz) const;

  /// The mean power in a cell of a grid laid over the whole signal; row 0 is at 0 Hz.
  /// A full-scale sine has a power of up to 1.
  [[nodiscard]] float power(std::size_t column, std::size_t columns, std::size_t row) const;

 private:
  struct Column {
    std::vector<float> sum;
    std::size_t windows = 0;
  };

  void add_window(std::span<const float> power);

  int sample_rate_;
  std::size_t channels_;
  std::vector<float> window_;
  std::vector<std::size_t> edges_;  // The first bin of each row, and the end of the last.
  std::vector<float> pending_;
  std::vector<Column> columns_;
  std::size_t hop_;
  std::size_t windows_per_column_ = 1;
  std::size_t frames_ = 0;
};

}  // namespace clarica::cli
