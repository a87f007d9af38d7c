#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <vector>

#include "clarica/core/error.hpp"
#include "clarica/noise/concept.hpp"
#include "clarica/noise/correlation.hpp"

namespace clarica {

/// Noise that the caller knows: a recording of it, or its covariance. It must be at the stream's
/// sample rate and level, and is taken not to change.
class GivenNoise {
 public:
  /// Settings of GivenNoise. Give one of the two.
  struct Settings {
    std::vector<float> sample{};  ///< One channel of the noise alone, at least a frame long.
    /// The covariance of one frame of noise samples before any window: Hong's Rn.
    Eigen::MatrixXf covariance{};
  };

  /// \throws std::invalid_argument if the noise is missing, silent, too short or not finite.
  GivenNoise(const Setup& setup, const Settings& settings)
      : block_size_(setup.layout.block_size), variance_(setup.layout.size) {
    if (settings.sample.empty() == (settings.covariance.size() == 0)) {
      kit::refuse("GivenNoise needs either a noise sample or a covariance");
    }
    blocks_.setZero(block_size_, setup.layout.size);
    const float frames = settings.sample.empty() ? transform(setup, settings.covariance)
                                                 : measure(setup, settings.sample);
    normalise(frames);
  }

  /// See NoisePolicy.
  void update(const Frame& /*frame*/, Values variance) const {
    std::copy(variance_.begin(), variance_.end(), variance.data());
  }

  /// See CorrelatedNoisePolicy.
  void correlation(Eigen::MatrixXf& blocks) const {
    std::copy_n(blocks_.data(), blocks_.size(), blocks.data());
  }

  /// There is no state to forget.
  static void reset() {}

 private:
  /// Sets R to the mean outer product of the sample's frames, and returns their number.
  float measure(const Setup& setup, const std::vector<float>& sample) {
    const Index size = setup.layout.size;
    const auto length = static_cast<Index>(sample.size());
    if (length < size) {
      kit::refuse("the noise sample has " + std::to_string(length) +
                  " samples, and needs at least " + std::to_string(size));
    }
    const Index frames = (length - size) / setup.layout.hop + 1;
    // The pipeline takes any DC offset off the stream.
    const auto offset = static_cast<float>(std::accumulate(sample.begin(), sample.end(), 0.0) /
                                           static_cast<double>(length));
    std::vector<float> x(size);
    std::vector<float> y(size);
    for (Index frame = 0; frame < frames; ++frame) {
      for (Index n = 0; n < size; ++n) x[n] = sample[frame * setup.layout.hop + n] - offset;
      setup.analyse({x.data(), size}, {y.data(), size});
      for (Index j = 0; j < size; ++j) {
        const float* const block = &y[j - j % block_size_];
        const float share = y[j] / static_cast<float>(frames);
        for (Index i = 0; i < block_size_; ++i) blocks_(i, j) += block[i] * share;
      }
    }
    return static_cast<float>(frames);
  }

  /// Sets R = W Rn W' (eq. 8). An exact covariance counts as very many frames.
  float transform(const Setup& setup, const Eigen::MatrixXf& covariance) {
    const Index size = setup.layout.size;
    if (covariance.rows() != size || covariance.cols() != size) {
      kit::refuse("the noise covariance must have " + std::to_string(size) +
                  " rows and columns, one for each sample of a frame");
    }
    Eigen::MatrixXf half(size, size);  // (W Rn)'
    std::vector<float> y(size);
    for (Index j = 0; j < size; ++j) {
      setup.analyse({covariance.data() + j * size, size}, {y.data(), size});
      for (Index i = 0; i < size; ++i) half(j, i) = y[i];
    }
    for (Index j = 0; j < size; ++j) {
      setup.analyse({&half(0, j), size}, {y.data(), size});
      std::copy_n(&y[j - j % block_size_], block_size_, &blocks_(0, j));
    }
    return 1e9F;
  }

  /// Splits R into its diagonal and its correlation.
  void normalise(float frames) {
    if (!std::all_of(blocks_.data(), blocks_.data() + blocks_.size(), kit::is_finite)) {
      kit::refuse("the given noise holds a value that is not finite, or is far too large");
    }
    for (Index j = 0; j < blocks_.cols(); ++j) variance_[j] = blocks_(j % block_size_, j);
    const float largest = *std::max_element(variance_.begin(), variance_.end());
    if (largest < 1e-24F) kit::refuse("the given noise is silent");
    for (float& variance : variance_) variance = std::max(variance, 1e-10F * largest);
    const float belief = kit::correlation_belief(block_size_, frames);
    for (Index j = 0; j < blocks_.cols(); ++j) {
      const Index first = j - j % block_size_;
      for (Index i = 0; i < block_size_; ++i) {
        blocks_(i, j) *= belief / (std::sqrt(variance_[first + i]) * std::sqrt(variance_[j]));
      }
      blocks_(j - first, j) = 1;
    }
  }

  Index block_size_;
  std::vector<float> variance_;
  Eigen::MatrixXf blocks_;
};

}  // namespace clarica
