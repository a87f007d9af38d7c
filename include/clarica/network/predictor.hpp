#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "clarica/network/forward.hpp"
#include "clarica/network/outputs.hpp"

namespace clarica::detail::net {

inline void require_network(const Model& model) {
  require_basis(model, LearnedBasis::Kind::subband, lane_count);
  const Index needed = plan_of(model).weight_count();
  if (std::ssize(model.network().weights) != needed) {
    reject_model(ModelError::Cause::mismatched,
                 "mismatched model: predicted scales need a network of " + std::to_string(needed) +
                     " weights, and it has " + std::to_string(model.network().weights.size()));
  }
}

/// The log odds of voice, for each unit in the sum of that output over the groups.
inline constexpr float voice_scale = 0.25F;

/// The way from a stream's frames to the prior, for inference and training alike.
class Predictor {
 public:
  explicit Predictor(const Setup& setup)
      : model_(setup.model),
        plan_(&plan_of(model_)),
        features_(setup),
        state_(plan_->blocks.size() * plan_->width, Lanes(0)),
        outputs_(*plan_, std::min(setup.layout.size, plan_->bins), features_.pitch_bins()),
        mean_(outputs_.prediction.size()) {}

  /// Sees a frame, and writes `bins()` deviations and exponents for the one that is due.
  void predict(const float* weights, const Frame& frame, const float* noise, Trace& trace,
               float* deviation, float* exponent) {
    features_.extract(frame, noise, trace.input());
    forward(*plan_, weights, state_.data(), trace);
    outputs_.interpolate(*plan_, trace.output(), due());
    outputs_.to_prior(due(), deviation, exponent, mean_.data());
    if (model_.network().shape.detects_voice) {
      const float log_odds = voice_scale * trace.output()[plan_->voice_output()].sum();
      voice_ = 1 / (1 + std::exp(std::clamp(-log_odds, -30.0F, 30.0F)));
    }
  }

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] Index bins() const { return std::ssize(outputs_.offset); }
  [[nodiscard]] const PendingFrame& due() const { return features_.due(); }
  [[nodiscard]] const Outputs& outputs() const { return outputs_; }
  [[nodiscard]] ConstValues mean() const { return {mean_.data(), std::ssize(mean_)}; }
  [[nodiscard]] std::optional<float> voice() const { return voice_; }

  void reset() {
    features_.reset();
    std::fill(state_.begin(), state_.end(), Lanes(0));
  }

 private:
  Model model_;
  const Plan* plan_;
  Features features_;
  std::vector<Lanes> state_;
  Outputs outputs_;
  std::vector<float> mean_;
  std::optional<float> voice_;
};

}  // namespace clarica::detail::net
