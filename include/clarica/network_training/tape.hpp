#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "clarica/enhancer.hpp"

// Training runs an Enhancer like any other. These two policies let it watch the network, and put in
// the prior and the estimator that it trains through.

namespace clarica::detail::net {

/// All that the network did over some frames.
struct Tape {
  struct Entry {
    Trace trace;
    Outputs outputs;
    PendingFrame frame{};
    float voice = 0;
  };

  const float* weights = nullptr;
  std::vector<Entry> entries;
  Index count = 0;  // Of the entries in use.
};

/// PredictedScales with the weights in training, which records to a tape.
class TapedScales {
 public:
  struct Settings {
    Tape* const* tape = nullptr;  // A stream moves between threads, and each has its own tape.
  };

  TapedScales(const Setup& setup, const Settings& settings)
      : predictor_(setup), tape_(settings.tape) {}

  void update(const Frame& frame, ConstValues noise_variance, Values deviation, Values exponent) {
    Tape& tape = **tape_;
    Tape::Entry& entry = tape.entries[tape.count++];
    predictor_.predict(tape.weights, frame, noise_variance.data(), entry.trace, deviation.data(),
                       exponent.data());
    entry.outputs = predictor_.outputs();
    entry.frame = predictor_.due();
    entry.voice = predictor_.voice().value_or(0);
  }

  [[nodiscard]] Index look_ahead() const { return predictor_.model().network().shape.look_ahead; }
  [[nodiscard]] ConstValues mean() const { return predictor_.mean(); }
  void reset() { predictor_.reset(); }

 private:
  Predictor predictor_;
  Tape* const* tape_;
};

/// A prior and an estimator with their types erased, so that training is compiled once for all.
using Estimation = std::function<void(const Batch&)>;
using EstimationFactory = std::function<Estimation(const Setup&)>;

template <class Prior, class Estimator>
EstimationFactory estimation_by(const typename Enhancer<Prior, Estimator>::Settings& settings) {
  return [settings](const Setup& setup) -> Estimation {
    const auto policies = std::make_shared<std::pair<Prior, Estimator>>(
        make_policy<Prior>(setup, settings.prior),
        make_policy<Estimator>(setup, settings.estimator));
    return [policies](const Batch& batch) {
      policies->second.estimate(std::as_const(policies->first), batch);
    };
  };
}

class ErasedEstimator {
 public:
  struct Settings {
    EstimationFactory make;
  };

  ErasedEstimator(const Setup& setup, const Settings& settings) : estimate_(settings.make(setup)) {}

  template <class Prior>
  void estimate(const Prior& /*unused*/, const Batch& batch) const {
    estimate_(batch);
  }

 private:
  Estimation estimate_;
};

using TapedEnhancer = Enhancer<AnyPrior, ErasedEstimator, DefaultTrainer, TapedScales>;

}  // namespace clarica::detail::net
