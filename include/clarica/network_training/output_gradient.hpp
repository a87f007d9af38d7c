#pragma once

#include <vector>

#include "clarica/network_training/backward.hpp"
#include "clarica/network_training/tape.hpp"

namespace clarica::detail::net {

/// Takes the loss's gradient from a frame's samples to the network's outputs.
///
/// The way through the prior and the estimator is by differences, so any of them will do. They take
/// each coefficient alone, so all coefficients can be moved at once.
class OutputGradient {
 public:
  OutputGradient(const Model& model, int sample_rate, const EstimationFactory& make)
      : plan_(&plan_of(model)),
        basis_(model, sample_rate),
        size_(basis_.layout().size),
        estimate_(make(make_setup<AnyPrior, SubbandBasis>(model, basis_.layout(), false))),
        moved_(*plan_, size_, 0),
        sums_(plan_->group) {
    for (Eigen::ArrayXf* array : {&d_speech_, &magnitude_, &deviation_, &exponent_, &mean_,
                                  &residual_, &excess_, &up_, &down_, &d_}) {
      array->setZero(size_);
    }
  }

  [[nodiscard]] const Layout& layout() const { return basis_.layout(); }

  /// Writes all of `d_output` but the voice's part.
  void find(Tape::Entry& entry, const float* d_samples, Lanes* d_output) {
    const PendingFrame& frame = entry.frame;
    const Lanes* const output = entry.trace.output();
    const Index group = plan_->group;
    // The basis is a tight frame, so analysis is the transpose of synthesis.
    basis_.analyse({d_samples, size_}, {d_speech_.data(), size_}, {d_.data(), size_});
    magnitude_ = ConstValues(frame.energy.data(), size_).sqrt();

    estimate(entry, offset_step, 0, 0, up_);
    estimate(entry, -offset_step, 0, 0, down_);
    d_ = d_speech_ * (up_ - down_) / (2 * offset_step);
    plan_->bands.sum(d_.data(), size_, d_output[0].data());

    // The slope moves with the log odds at the band's energy held still, or the step would be
    // large.
    plan_->bands.spread(frame.excess[0].data(), size_,
                        [&](Index i, const Lanes& value) { store(&excess_[i], value); });
    estimate(entry, 0, slope_step, 0, up_);
    estimate(entry, 0, -slope_step, 0, down_);
    d_ = d_ * excess_ + d_speech_ * (up_ - down_) / (2 * slope_step);
    plan_->bands.sum(d_.data(), size_, sums_[0].data());
    for (Index k = 0; k < group; ++k) {
      d_output[group + k] = (sums_[k] - d_output[k] * frame.excess[k]) * (max_slope / 2) *
                            squash_slope(squash(output[group + k]));
    }

    const Index bins = std::ssize(entry.outputs.prediction);
    if (bins == 0) return;
    // The estimate is linear in the mean, so one long step serves.
    down_ = (up_ + down_) / 2;
    estimate(entry, 0, 0, 1, up_);
    up_ = d_speech_ * (up_ - down_) / magnitude_;
    for (Index shift = 0; shift < std::ssize(plan_->shifts); ++shift) {
      d_.head(bins) = up_.head(bins) * ConstValues(&frame.shifted[shift * bins], bins);
      plan_->bands.sum(d_.data(), bins, sums_[0].data());
      for (Index k = 0, at = plan_->share_output(shift); k < group; ++k, ++at) {
        d_output[at] = sums_[k] * squash_slope(squash(output[at]));
      }
    }
  }

  /// After `find`, the gradient in the estimate, and in the prediction.
  [[nodiscard]] const Eigen::ArrayXf& d_speech() const { return d_speech_; }
  [[nodiscard]] const Eigen::ArrayXf& d_prediction() const { return up_; }

  /// The estimate of any frame under these outputs.
  Eigen::ArrayXf estimate(const Outputs& outputs, const PendingFrame& frame) {
    magnitude_ = ConstValues(frame.energy.data(), size_).sqrt();
    run(outputs, frame, down_);
    return down_;
  }

 private:
  static constexpr float offset_step = 0.3F;
  static constexpr float slope_step = 0.025F;

  /// The estimate after moving the outputs. The prediction moves in units of the magnitude.
  void estimate(const Tape::Entry& entry, float offset, float slope, float prediction,
                Eigen::ArrayXf& speech) {
    moved_ = entry.outputs;
    for (Index i = 0; i < size_; i += lane_count) {
      add_to(&moved_.offset[i], offset - slope * load(&excess_[i]));
      add_to(&moved_.slope[i], slope);
      if (i < std::ssize(moved_.prediction))
        add_to(&moved_.prediction[i], prediction * load(&magnitude_[i]));
    }
    run(moved_, entry.frame, speech);
  }

  void run(const Outputs& outputs, const PendingFrame& frame, Eigen::ArrayXf& speech) {
    outputs.to_prior(frame, deviation_.data(), exponent_.data(), mean_.data());
    estimate_about(mean_.data(), residual_.data(),
                   {.layout = basis_.layout(),
                    .frames = 1,
                    .observed = frame.coefficients.data(),
                    .magnitude = magnitude_.data(),
                    .noise_variance = frame.noise.data(),
                    .deviation = deviation_.data(),
                    .exponent = exponent_.data(),
                    .speech = speech.data()},
                   std::ref(estimate_));
  }

  const Plan* plan_;
  SubbandBasis basis_;
  Index size_;
  Estimation estimate_;
  Outputs moved_;
  std::vector<Lanes> sums_;
  Eigen::ArrayXf d_speech_, magnitude_, deviation_, exponent_, mean_, residual_, excess_;
  Eigen::ArrayXf up_, down_, d_;
};

}  // namespace clarica::detail::net
