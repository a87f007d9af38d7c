#pragma once

#include <algorithm>
#include <vector>

#include "clarica/core/running_weight.hpp"
#include "clarica/core/white.hpp"
#include "clarica/noise/concept.hpp"

namespace clarica {

/// White noise of estimated variance (Kong et al. 2004, eq. 10).
///
/// The variance is a running mean of the power at the top of the spectrum, where speech is weakest.
/// Each frame's share is capped, so that fricatives do not count as noise.
class WhiteNoise {
 public:
  /// Makes the state.
  explicit WhiteNoise(const Setup& setup)
      : response_(detail::to_lanes(detail::white_response(setup.layout.size, setup.analyse), 1)),
        start_(1 / setup.layout.frames_in(0.06F)),
        step_(setup.layout.smoothing(0.3F)) {}

  /// See NoisePolicy.
  void update(const Frame& frame, Values variance) {
    float power = 0;
    for (Index channel = 0; channel < frame.samples.cols(); ++channel) {
      power += detail::high_band_power(frame.samples.data() + channel * frame.samples.outerStride(),
                                       frame.samples.rows());
    }
    power /= static_cast<float>(frame.samples.cols());
    if (start_.settled()) power = std::min(power, 2 * power_);
    start_.next();
    power_ = std::max(power_ + step_.next() * (power - power_), 1e-28F);
    for (Index i = 0; i < static_cast<Index>(response_.size()); ++i) {
      detail::set_lanes(variance, i, power_ * response_[i]);
    }
  }

  /// See NoisePolicy.
  void reset() {
    start_.reset();
    step_.reset();
    power_ = 0;
  }

 private:
  std::vector<Lanes> response_;
  detail::RunningWeight start_;
  detail::RunningWeight step_;
  float power_ = 0;
};

}  // namespace clarica
