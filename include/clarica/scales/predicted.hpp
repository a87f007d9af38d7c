#pragma once

#include <algorithm>
#include <optional>

#include "clarica/network/predictor.hpp"
#include "clarica/prior/ggm.hpp"
#include "clarica/scales/concept.hpp"
#include "clarica/scales/tracked.hpp"

namespace clarica {

/// The prior from a small network, which knows a voice from any other sound and so follows noise
/// that is not steady. It needs the subband basis, and the model gives its shape.
///
/// Above the network's top band the scales are tracked, and capped by how much speech the network
/// finds just below: a fricative spans both ranges and stays, while a clatter goes.
class PredictedScales {
 public:
  /// Deep enough to leave pauses quiet, yet not so deep that they sound dead.
  static constexpr float default_attenuation_db = 40;

  /// \throws ModelError unless the model has a subband basis and a network.
  explicit PredictedScales(const Setup& setup)
      : predictor_(setup),
        trace_(detail::plan_of(setup.model), false),
        upper_(setup, TrackedScales::neutral) {
    detail::net::require_network(setup.model);
  }

  /// See ScalesPolicy.
  void update(const Frame& frame, ConstValues noise_variance, Values deviation, Values exponent) {
    predictor_.predict(network().weights.data(), frame, noise_variance.data(), trace_,
                       deviation.data(), exponent.data());
    const bool is_due = predictor_.due().position >= 0;
    if (is_due && deviation.size() > predictor_.bins()) extend(frame, deviation, exponent);
  }

  /// See ScalesPolicy.
  [[nodiscard]] Index look_ahead() const { return network().shape.look_ahead; }

  /// See ScalesPolicy. It comes from neighbouring pitch periods.
  [[nodiscard]] ConstValues mean() const { return predictor_.mean(); }

  /// See ScalesPolicy. Empty unless the network detects voice.
  [[nodiscard]] std::optional<float> voice_probability() const { return predictor_.voice(); }

  /// See ScalesPolicy.
  void reset() {
    predictor_.reset();
    upper_.reset();
  }

 private:
  static constexpr float headroom = 2;

  [[nodiscard]] const Network& network() const { return predictor_.model().network(); }

  /// The ratio of speech to noise in the top quarter of the network's range, as it has them.
  [[nodiscard]] float top_snr(const float* deviation, const float* exponent) const {
    using kit::load;
    const auto& frame = predictor_.due();
    Lanes speech = 0;
    Lanes rest = 0;
    for (Index i = kit::padded(predictor_.bins() * 3 / 4); i < predictor_.bins(); i += lane_count) {
      const Lanes e = load(&frame.energy[i]);
      const Lanes variance = Ggm::variance(e.sqrt(), {load(deviation + i), load(exponent + i)});
      const Lanes share = e / (variance + load(&frame.noise[i]));
      speech += share * variance;
      rest += share * load(&frame.noise[i]);
    }
    return speech.sum() / (rest.sum() + 1e-37F);
  }

  CLARICA_FLATTEN void extend(const Frame& frame, Values deviation, Values exponent) {
    const Index bins = predictor_.bins();
    const Index count = deviation.size() - bins;
    const ConstValues noise(&predictor_.due().noise[bins], count);
    const Values upper(deviation.data() + bins, count);
    upper_.update({{&predictor_.due().energy[bins], count}, frame.coefficients, frame.samples},
                  noise, upper, {exponent.data() + bins, count});
    const float cap =
        std::clamp(headroom * top_snr(deviation.data(), exponent.data()), 1e-6F, 1e6F);
    for (Index i = 0; i < count / lane_count; ++i) {
      kit::set_lanes(upper, i, kit::lanes_at(upper, i).min((cap * kit::lanes_at(noise, i)).sqrt()));
    }
    std::fill_n(exponent.data() + bins, count, 2.0F);
  }

  detail::net::Predictor predictor_;
  detail::net::Trace trace_;
  TrackedScales upper_;
};

}  // namespace clarica
