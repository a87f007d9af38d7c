#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>
#include <vector>

#include "clarica/core/dct.hpp"

namespace clarica::detail {

/// The short-time Fourier transform on which losses are taken: Hann frames of 32 ms at half
/// overlap, unrelated to the enhancer's own frames. A sound has the same power in a bin at any
/// rate; at 16 kHz, that of unit white noise is 1.
class Spectrogram {
 public:
  static constexpr float bin_hertz = 15.625F;

  /// The bins up to 8 kHz. A lower rate has zeros for those that it lacks.
  static constexpr Index speech_bins = 512;

  /// A frame in each column.
  using Array = Eigen::ArrayXXf;

  struct Spectra {
    Array re;
    Array im;
  };

  /// The rate is a multiple of 500 Hz.
  explicit Spectrogram(int sample_rate)
      : size_(sample_rate / 125 * 4), dct_(size_), window_(size_) {
    const float step = std::numbers::pi_v<float> / static_cast<float>(size_);
    for (int n = 0; n < size_; ++n) window_[n] = std::pow(std::sin(step * (n + 0.5F)), 2.0F);
    window_ /= std::sqrt(2 * window_.square().sum() / speech_bins);
  }

  [[nodiscard]] Index bins() const { return std::max(size_, speech_bins); }

  void analyse(std::span<const float> signal, Spectra& out) {
    const Index frames = std::ssize(signal) / (size_ / 2) - 1;
    for (Array* part : {&out.re, &out.im}) {
      part->resize(bins(), frames);
      part->bottomRows(bins() - size_).setZero();
    }
    for (Index t = 0; t < frames; ++t) {
      out.re.col(t).head(size_) = window_ * ConstValues(&signal[t * size_ / 2], size_);
      dct_.forward(&out.re(0, t), &out.re(0, t), &out.im(0, t), size_, scratch_);
    }
  }

  /// Adds the transpose of `analyse` to `signal`. It spoils `spectra`.
  void add_transposed(Spectra& spectra, std::span<float> signal) {
    for (Index t = 0; t < spectra.re.cols(); ++t) {
      dct_.inverse(&spectra.re(0, t), scratch_);
      dct_.transposed_sines(&spectra.im(0, t), scratch_);
      Values(&signal[t * size_ / 2], size_) +=
          window_ * (spectra.re.col(t) + spectra.im.col(t)).head(size_);
    }
  }

 private:
  Index size_;
  Dct dct_;
  std::vector<Lanes> scratch_ = dct_.make_scratch();
  Eigen::ArrayXf window_;
};

}  // namespace clarica::detail
