#pragma once

#include "clarica/policy.hpp"
#include "clarica/prior/concept.hpp"

namespace clarica {

/// What is known about some coefficients, one in each lane.
struct Evidence {
  Lanes observed;        ///< The noisy coefficient y, less the prior's mean.
  Lanes magnitude;       ///< Its pooled magnitude m, which is positive. Without pooling, |y|.
  Lanes noise_variance;  ///< The diagonal of the noise covariance R.
  Scale scale;           ///< The expected size of the speech.
};

/// Independent estimation problems: the blocks of one or more frames. Each array holds the frames
/// one after another, each padded to whole Lanes.
struct Batch {
  Layout layout;                          ///< The shape of a frame.
  Index frames = 0;                       ///< How many frames there are.
  const float* observed = nullptr;        ///< See Evidence.
  const float* magnitude = nullptr;       ///< See Evidence.
  const float* noise_variance = nullptr;  ///< See Evidence.
  const float* deviation = nullptr;       ///< See Scale.
  const float* exponent = nullptr;        ///< See Scale.
  /// R scaled to a unit diagonal, with the blocks side by side; null if R is diagonal.
  const Eigen::MatrixXf* correlation = nullptr;
  float* speech = nullptr;  ///< Where the estimate goes.

  /// Sets the speech to `gain(evidence) * observed`: all that an estimator needs if it takes each
  /// coefficient alone.
  template <class Gain>
  CLARICA_FLATTEN void apply_gain(Gain gain) const {
    using kit::load;
    const Index end = frames * kit::padded(layout.size);
    for (Index i = 0; i < end; i += lane_count) {
      const Evidence evidence{load(observed + i),
                              load(magnitude + i),
                              load(noise_variance + i),
                              {load(deviation + i), load(exponent + i)}};
      const Lanes factor = gain(evidence);
      kit::store(speech + i, factor * evidence.observed);
    }
  }
};

namespace detail {

/// Stands for every prior when an estimator is checked.
struct AnyPrior {
  static Lanes penalty(const Lanes& m, const Scale& /*scale*/) { return m; }
  static Lanes variance(const Lanes& m, const Scale& /*scale*/) { return m; }
};

}  // namespace detail

/// An estimator computes the speech from the prior and the noise: `estimate(prior, batch)` fills
/// `batch.speech`, without allocating. With `static constexpr bool needs_full_covariance = true`
/// it gets the noise's correlation by default under any basis; that may also be a static function
/// of its `Settings`.
template <class T, class Prior = detail::AnyPrior>
concept EstimatorPolicy =
    BuildsFromSetup<T> && requires(T estimator, const Prior prior, const Batch batch) {
      estimator.estimate(prior, batch);
    };

}  // namespace clarica
