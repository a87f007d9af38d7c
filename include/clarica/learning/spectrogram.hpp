#pragma once

#include <cmath>
#include <numbers>
#include <span>
#include <vector>

#include "clarica/core/dct.hpp"
#include "clarica/learning/effects.hpp"

namespace clarica::detail {

/// The short-time Fourier transform on which losses are taken: Hann frames of 32 ms at half
/// overlap, unrelated to the enhancer's own frames. Unit white noise has unit power in each bin.
class Spectrogram {
 public:
  static constexpr Index bins = 512;
  static constexpr Index hop = bins / 2;
  static constexpr float bin_hertz = network_rate / 2.0F / bins;

  /// A frame in each column.
  using Array = Eigen::Array<float, bins, Eigen::Dynamic>;

  struct Spectra {
    Array re;
    Array im;
  };

  Spectrogram() {
    for (int n = 0; n < bins; ++n)
      window_[n] = std::pow(std::sin(std::numbers::pi_v<float> * (n + 0.5F) / bins), 2.0F);
    window_ /= std::sqrt(2 * window_.square().mean());
  }

  void analyse(std::span<const float> signal, Spectra& out) {
    const Index frames = std::ssize(signal) / hop - 1;
    out.re.resize(bins, frames);
    out.im.resize(bins, frames);
    for (Index t = 0; t < frames; ++t) {
      out.re.col(t) = window_ * Column::Map(&signal[t * hop]);
      dct_.forward(&out.re(0, t), &out.im(0, t), scratch_);
    }
  }

  /// Adds the transpose of `analyse` to `signal`. It spoils `spectra`.
  void add_transposed(Spectra& spectra, std::span<float> signal) {
    for (Index t = 0; t < spectra.re.cols(); ++t) {
      dct_.inverse(&spectra.re(0, t), scratch_);
      dct_.transposed_sines(&spectra.im(0, t), scratch_);
      Column::Map(&signal[t * hop]) += window_ * (spectra.re.col(t) + spectra.im.col(t));
    }
  }

 private:
  using Column = Eigen::Array<float, bins, 1>;

  Dct dct_{bins};
  std::vector<Lanes> scratch_ = dct_.make_scratch();
  Column window_;
};

}  // namespace clarica::detail
