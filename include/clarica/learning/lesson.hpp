#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <vector>

#include "clarica/basis/subband.hpp"
#include "clarica/core/energy.hpp"
#include "clarica/estimator/approximate_map.hpp"
#include "clarica/learning/backward.hpp"
#include "clarica/learning/loss.hpp"
#include "clarica/learning/scene.hpp"
#include "clarica/network/predictor.hpp"
#include "clarica/noise/tracked.hpp"
#include "clarica/prior/ggm.hpp"

namespace clarica::detail::net {

inline constexpr Index hop = bins / 2;

/// A scene on its way through the default enhancer's policies. It is learned from a stretch at a
/// time with its state carried on, so the network meets both the start of a stream and its middle.
struct Stream {
  Stream(const Setup& setup, Scene mixed)
      : scene(std::move(mixed)), noise(setup), predictor(setup.layout) {
    // A stream starts with half a frame of silence.
    for (Signal* signal : {&scene.clean, &scene.noisy}) std::fill_n(signal->begin(), hop, 0.0F);
  }

  [[nodiscard]] Index frames_left() const { return (std::ssize(scene.noisy) - position) / hop - 1; }

  Scene scene;
  TrackedNoise noise;
  Predictor predictor;
  Index position = 0;
};

/// How one or more stretches went.
struct Marks {
  double loss = 0;
  double error_before = 0;  // Energies, of the noisy signal's error and of the estimate's.
  double error_after = 0;
};

/// One thread's workspace: enhances a stretch of a stream, and finds the loss and its gradient.
class Lesson {
 public:
  Lesson(const Model& model, Index frames)
      : basis_(model, network_rate),
        frames_(frames),
        estimate_((frames + 1) * hop),
        d_estimate_(estimate_.size()) {}

  [[nodiscard]] Setup setup(const Model& model) const {
    return {basis_.layout(), model, false, {}, {}, {}};
  }

  /// Enhances the next stretch.
  Marks attempt(const std::vector<float>& weights, Stream& stream) {
    const Index start = stream.position;
    view(estimate_).setZero();
    for (Index t = 0; t < std::ssize(frames_); ++t)
      enhance_frame(weights, stream, frames_[t], &estimate_[t * hop]);

    // The first and last hops lack their other frame.
    const auto whole = [&](auto& signal, Index from) {
      return std::span(signal).subspan(from + hop, estimate_.size() - 2 * hop);
    };
    const auto clean = whole(stream.scene.clean, start);
    const auto error = [&](std::span<const float> x) {
      return (ConstValues(x.data(), std::ssize(x)) - ConstValues(clean.data(), std::ssize(x)))
          .square()
          .mean();
    };
    return {loss_.evaluate(clean, whole(estimate_, 0), whole(d_estimate_, 0)),
            error(whole(stream.scene.noisy, start)), error(whole(estimate_, 0))};
  }

  /// Adds the gradient of the last attempt's loss.
  void add_gradient(const std::vector<float>& weights, float* gradient) {
    Backward backward(weights, gradient);
    for (Index t = std::ssize(frames_) - 1; t >= 0; --t) {
      backward.step(frames_[t].trace, output_gradient(frames_[t], &d_estimate_[t * hop]));
    }
  }

 private:
  using Spectrum = Eigen::Array<float, bins, 1>;

  struct Record {
    Trace<depth> trace;
    BandValues excess;
    Spectrum by_offset;  // Each estimated coefficient's slope in the two things that are
    Spectrum by_slope;   // interpolated from the bands: see Predictor.
  };

  static Values values(Spectrum& spectrum) { return {spectrum.data(), bins}; }

  void enhance_frame(const std::vector<float>& weights, Stream& stream, Record& record,
                     float* out) {
    Spectrum y;
    Spectrum energy;
    Spectrum noise;
    Spectrum deviation;
    Spectrum exponent;
    const float* const samples = &stream.scene.noisy[stream.position];
    stream.position += hop;
    basis_.analyse({samples, bins}, values(y), values(energy));
    y.tail(bins - stream.scene.bins).setZero();
    energy.tail(bins - stream.scene.bins).setZero();
    floor_energy(values(energy));
    stream.noise.update(
        {{energy.data(), bins}, {y.data(), bins, 1, bins}, {samples, bins, 1, bins}},
        values(noise));
    stream.predictor.predict(weights.data(), energy.data(), noise.data(), record.trace,
                             deviation.data(), exponent.data());
    record.excess = stream.predictor.excess();
    for (Index i = 0; i < bins; i += lane_count) {
      const Evidence evidence{load(&y[i]),
                              load(&energy[i]).sqrt(),
                              load(&noise[i]),
                              {load(&deviation[i]), load(&exponent[i])}};
      store(&y[i], estimate(evidence, &record.by_offset[i], &record.by_slope[i]));
    }
    basis_.synthesise({y.data(), bins}, {out, bins});
  }

  /// The estimator's own result, with its slopes. Its gain's log odds are
  /// (1 - a) r + a g - log_slope(2 - 2 a), where r = offset / (1 - a) unless that is out of range.
  CLARICA_FLATTEN static Lanes estimate(const Evidence& e, float* by_offset, float* by_slope) {
    const Lanes gain = ApproximateMap::gain(Ggm{}, e);
    const Lanes by_odds = e.observed * gain * (1.0F - gain);
    const Lanes r = 2 * log(e.scale.deviation * e.noise_variance.rsqrt());
    const Lanes g = log(e.magnitude.square() / e.noise_variance);
    const Lanes in_range = (max_log_snr - 1e-3F - r.abs()).if_positive(1, 0);
    const Lanes& q = e.scale.exponent;
    const Lanes by_constant = (Ggm::log_slope(q + 0.05F) - Ggm::log_slope(q - 0.05F)) / 0.05F;
    store(by_offset, by_odds * in_range);
    store(by_slope, by_odds * (g + by_constant - (1.0F - in_range) * r));
    return gain * e.observed;
  }

  /// The basis is a tight frame, so analysis is the transpose of synthesis.
  Activations<outputs> output_gradient(const Record& record, const float* d_samples) {
    Spectrum d_speech;
    Spectrum scratch;
    basis_.analyse({d_samples, bins}, values(d_speech), values(scratch));
    Activations<outputs> d;
    scratch = d_speech * record.by_offset;
    network_bands().sum(scratch.data(), bins, d[0].data());
    scratch = d_speech * record.by_slope;
    network_bands().sum(scratch.data(), bins, d[bands_per_group].data());
    for (Index k = 0; k < bands_per_group; ++k) {
      Lanes& d_slope = d[bands_per_group + k];
      d_slope = (d_slope - d[k] * record.excess[k]) * (max_slope / 2) *
                squash_slope(squash(record.trace.output[bands_per_group + k]));
    }
    return d;
  }

  SubbandBasis basis_;
  Loss loss_{Loss::Weights{}};
  std::vector<Record> frames_;
  Signal estimate_;
  Signal d_estimate_;
};

}  // namespace clarica::detail::net
