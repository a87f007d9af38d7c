// Noise and scales policies of your own: the simplest that work.

#include <clarica/clarica.hpp>

#include "clip.hpp"

/// Takes the noise to be a multiple of the recent minimum of the smoothed energy.
class MinimumNoise {
 public:
  explicit MinimumNoise(const clarica::Setup& setup)
      : step_(setup.layout.smoothing(0.1F)),
        rise_(1 + setup.layout.smoothing(2)),
        mean_(setup.layout.size),
        minimum_(setup.layout.size) {}

  void update(const clarica::Frame& frame, clarica::Values variance) {
    if (std::exchange(fresh_, false)) minimum_ = mean_ = frame.energy;
    mean_ += step_ * (frame.energy - mean_);
    minimum_ = (rise_ * minimum_).min(mean_);
    variance = 1.5F * minimum_;
  }

  void reset() { fresh_ = true; }

 private:
  float step_;
  float rise_;
  Eigen::ArrayXf mean_;
  Eigen::ArrayXf minimum_;
  bool fresh_ = true;
};

/// Takes the speech's variance to be whatever the noise leaves unexplained.
struct ExcessScales {
  static void update(const clarica::Frame& frame, clarica::ConstValues noise_variance,
                     clarica::Values deviation, clarica::Values exponent) {
    deviation = (frame.energy - noise_variance).max(0.01F * noise_variance).sqrt();
    exponent = 1.5F;
  }

  static void reset() {}
};

int main() {
  using clarica::ApproximateMap, clarica::FastIca, clarica::Ggm;
  using Mine = clarica::Enhancer<Ggm, ApproximateMap, FastIca, ExcessScales, MinimumNoise>;
  const Clip clip = Clip::load();
  Mine enhancer({.sample_rate = clip.sample_rate});
  return clip.report("Own noise and scales", enhancer.enhance(clip.noisy)) ? 0 : 1;
}
