#pragma once

#include <algorithm>
#include <vector>

#include "clarica/core/running_weight.hpp"
#include "clarica/core/white.hpp"
#include "clarica/noise/concept.hpp"

namespace clarica {

/// White noise of estimated variance (Kong et al. 2004, eq. 10).
///
/// The variance is the mean power at the top of the spectrum, where speech is weakest, over the
/// moments when that power is near its least of the last second or two. So fricatives do not count
/// as noise, a fall is followed at once, and a rise within two seconds.
class WhiteNoise {
 public:
  /// Makes the state.
  explicit WhiteNoise(const Setup& setup)
      : response_(kit::to_lanes(kit::white_response(setup.layout.size, setup.analyse), 1)),
        window_(setup.layout.frames_in(0.9F)),
        recent_step_(setup.layout.smoothing(0.05F)),
        mean_step_(setup.layout.smoothing(0.5F)) {}

  /// See NoisePolicy.
  void update(const Frame& frame, Values variance) {
    track(std::max(kit::high_band_power(frame.samples.data(), frame.samples.rows()), 1e-28F));
    for (Index i = 0; i < std::ssize(response_); ++i) {
      kit::set_lanes(variance, i, mean_ * response_[i]);
    }
  }

  /// See NoisePolicy.
  void reset() {
    recent_step_.reset();
    mean_step_.reset();
    age_ = recent_ = mean_ = 0;
  }

 private:
  void track(float power) {
    const bool starting = !recent_step_.settled();
    recent_ += recent_step_.next() * (power - recent_);
    if (starting) least_ = least_before_ = recent_;
    if (++age_ > window_) {
      least_before_ = least_;
      least_ = recent_;
      age_ = 0;
    }
    least_ = std::min(least_, recent_);
    const float least = std::min(least_, least_before_);
    const float most = 1.5F * least;
    if (recent_ <= most) mean_ += mean_step_.next() * (recent_ - mean_);
    mean_ = std::clamp(mean_, least, most);
  }

  std::vector<Lanes> response_;
  float window_;
  kit::RunningWeight recent_step_;
  kit::RunningWeight mean_step_;
  float age_ = 0;           // Frames since this window began.
  float recent_ = 0;        // The smoothed power,
  float least_ = 0;         // its least in this window,
  float least_before_ = 0;  // and its least in the one before.
  float mean_ = 0;
};

}  // namespace clarica
