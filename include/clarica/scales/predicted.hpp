#pragma once

#include <algorithm>

#include "clarica/network/predictor.hpp"
#include "clarica/prior/ggm.hpp"
#include "clarica/scales/concept.hpp"
#include "clarica/scales/tracked.hpp"

namespace clarica {

/// Scales and exponents from a small causal network, which knows speech from any other sound and so
/// follows noise that is not steady. It needs the subband basis.
///
/// The network covers 8 kHz. Above that the scales are tracked, and capped by how much speech the
/// network finds just below: a fricative spans both ranges and stays, while a clatter goes.
class PredictedScales {
 public:
  /// Deep enough to leave pauses quiet, yet not so deep that they sound dead.
  static constexpr float default_attenuation_db = 40;

  /// \throws ModelError unless the model has a subband basis and a network.
  explicit PredictedScales(const Setup& setup)
      : model_(setup.model),
        predictor_(setup.layout),
        upper_(upper_setup(setup), {.overestimate = 1}) {
    detail::net::require_network(model_);
  }

  /// See ScalesPolicy.
  void update(const Frame& frame, ConstValues noise_variance, Values deviation, Values exponent) {
    detail::net::Trace<1> trace;
    predictor_.predict(model_.network().data(), frame.energy.data(), noise_variance.data(), trace,
                       deviation.data(), exponent.data());
    if (frame.energy.size() > bins) extend(frame, noise_variance, deviation, exponent);
  }

  /// See ScalesPolicy.
  void reset() {
    predictor_.reset();
    upper_.reset();
  }

 private:
  static constexpr Index bins = detail::net::bins;

  static Setup upper_setup(const Setup& setup) {
    Layout layout = setup.layout;
    layout.size = std::max<Index>(layout.size - bins, 0);
    return {layout, setup.model, false, {}, {}, {}};
  }

  /// The ratio of speech to noise from 6 to 8 kHz, as the predicted scales have it.
  static float top_snr(const float* energy, const float* noise, const float* deviation,
                       const float* exponent) {
    using detail::load;
    Lanes speech = 0;
    Lanes rest = 0;
    for (Index i = bins * 3 / 4; i < bins; i += lane_count) {
      const Lanes e = load(energy + i);
      const Lanes variance = Ggm::variance(e.sqrt(), {load(deviation + i), load(exponent + i)});
      const Lanes share = e / (variance + load(noise + i));
      speech += share * variance;
      rest += share * load(noise + i);
    }
    return speech.sum() / rest.sum();
  }

  CLARICA_FLATTEN void extend(const Frame& frame, ConstValues noise, Values deviation,
                              Values exponent) {
    const Index count = frame.energy.size() - bins;
    const Frame upper{
        {frame.energy.data() + bins, count}, frame.coefficients, frame.samples, frame.position};
    upper_.update(upper, {noise.data() + bins, count}, {deviation.data() + bins, count},
                  {exponent.data() + bins, count});
    const float snr = top_snr(frame.energy.data(), noise.data(), deviation.data(), exponent.data());
    const float cap = std::clamp(headroom * snr, 1e-6F, 1e6F);
    for (Index i = bins / lane_count; i < frame.energy.size() / lane_count; ++i) {
      const Lanes most = (cap * detail::lanes_at(noise, i)).sqrt();
      detail::set_lanes(deviation, i, detail::lanes_at(deviation, i).min(most));
      detail::set_lanes(exponent, i, Lanes(2));
    }
  }

  static constexpr float headroom = 2;

  Model model_;
  detail::net::Predictor predictor_;
  TrackedScales upper_;
};

}  // namespace clarica
