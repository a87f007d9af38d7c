#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "clarica/network_training/basis_gradient.hpp"
#include "clarica/network_training/loss.hpp"
#include "clarica/network_training/mixer.hpp"

namespace clarica::detail::net {

/// A mixture on its way through an enhancer. It is learned from a segment at a time with its state
/// carried on, so the network meets both the start of a stream and its middle.
struct Example {
  Example(const Model& model, Mixture mixed, const EstimationFactory& estimation)
      : mixture(std::move(mixed)),
        hop(SubbandBasis(model, mixture.sample_rate).layout().hop),
        enhancer(model, {.sample_rate = mixture.sample_rate, .block_size = static_cast<int>(hop)},
                 {.estimator = {estimation}, .scales = {&tape}}) {}

  Example(const Example&) = delete;  // The enhancer points into it.
  Example& operator=(const Example&) = delete;

  [[nodiscard]] bool is_finished() const { return position + hop > std::ssize(mixture.noisy); }

  Mixture mixture;
  Index hop;
  Tape* tape = nullptr;
  TapedEnhancer enhancer;
  Index position = 0;
};

/// How a segment went.
struct SegmentScore {
  double loss = 0;
  double error_before = 0;  // Energies, of the noisy signal's error and of the estimate's.
  double error_after = 0;
};

/// One thread's workspace: enhances a segment of an example, and finds the loss and its gradient.
class SegmentLearner {
 public:
  SegmentLearner(Model model, Index frames, EstimationFactory estimation)
      : model_(std::move(model)), frames_(frames), estimation_(std::move(estimation)) {
    const Plan& plan = plan_of(model_);
    tape_.entries.assign(frames, {Trace(plan, true), Outputs(plan, 0, 0)});
  }

  /// Enhances the next segment.
  SegmentScore forward(const std::vector<float>& weights, Example& example) {
    const Mixture& mixture = example.mixture;
    const Index length = frames_ * example.hop;
    tape_.weights = weights.data();
    tape_.count = 0;
    example.tape = &tape_;
    estimate_.resize(length);
    example.enhancer.process(std::span(mixture.noisy).subspan(example.position, length), estimate_);
    start_ = example.position - static_cast<Index>(example.enhancer.latency());
    example.position += length;

    rate_ = mixture.sample_rate;
    noisy_ = &mixture.noisy;
    Signal clean = excerpt(mixture.clean, start_, length);
    Signal noisy = excerpt(mixture.noisy, start_, length);
    d_estimate_.assign(length + example.hop, 0);  // The last frame runs past the end.
    Loss& loss = losses_.try_emplace(rate_, rate_).first->second;
    return {loss.evaluate(clean, estimate_, std::span(d_estimate_).first(length)) +
                voice_loss(mixture.voice, example.hop),
            (view(noisy) - view(clean)).square().mean(),
            (view(estimate_) - view(clean)).square().mean()};
  }

  /// Adds the gradient of the last segment's loss, and to `turns`, if given, that of the basis.
  void backward(const std::vector<float>& weights, float* gradient, float* turns = nullptr) {
    const Plan& plan = plan_of(model_);
    OutputGradient& outputs = outputs_.try_emplace(rate_, model_, rate_, estimation_).first->second;
    Backward network(plan, weights, gradient);
    std::optional<BasisGradient> basis;
    if (turns != nullptr) basis.emplace(model_, outputs.layout(), *noisy_, tape_.count, turns);
    std::vector<Lanes> d_output(plan.output.outputs);
    for (Index t = tape_.count - 1; t >= 0; --t) {
      Tape::Entry& entry = tape_.entries[t];
      std::fill(d_output.begin(), d_output.end(), Lanes(0));
      const Index first = entry.frame.position - outputs.layout().hop - start_;
      if (is_heard(t) && first >= 0) {
        outputs.find(entry, &d_estimate_[first], d_output.data());
        if (basis) basis->add_estimate(t, entry, outputs, d_output.data());
      }
      if (model_.network().shape.detects_voice) d_output[plan.voice_output()] = d_voice_[t];
      network.step(entry.trace, d_output.data());
      if (basis) basis->add_features(t, network);
    }
    network.finish();
    if (basis) basis->finish();
  }

 private:
  static constexpr float voice_weight = 0.01F;

  /// Under look-ahead, some answers are for no frame, or for a repeated one.
  [[nodiscard]] bool is_heard(Index t) const {
    const auto position = tape_.entries[t].frame.position;
    return position >= 0 && (t == 0 || position != tape_.entries[t - 1].frame.position);
  }

  /// Cross-entropy. A frame 15 dB under the mean power of speech holds a voice, and one 30 dB under
  /// it holds none. Those without are the fewer, so they count for more.
  float voice_loss(const Signal& voice, Index hop) {
    d_voice_.assign(tape_.count, 0);
    if (!model_.network().shape.detects_voice) return 0;
    float loss = 0;
    for (Index t = 0; t < tape_.count; ++t) {
      if (!is_heard(t)) continue;
      const Tape::Entry& entry = tape_.entries[t];
      Signal frame = excerpt(voice, entry.frame.position - hop, 2 * hop);
      const float truth = std::clamp(2 + std::log10(rms_of(frame)) * 20 / 15, 0.0F, 1.0F);
      const float weight = voice_weight * (2.5F - 1.9F * truth) / static_cast<float>(frames_);
      loss -= weight * (truth * std::log(entry.voice + 1e-7F) +
                        (1 - truth) * std::log(1 - entry.voice + 1e-7F));
      d_voice_[t] = weight * voice_scale * (entry.voice - truth);
    }
    return loss;
  }

  Model model_;
  Index frames_;
  EstimationFactory estimation_;
  Tape tape_;
  std::map<int, Loss> losses_;  // By sample rate, as are these.
  std::map<int, OutputGradient> outputs_;
  int rate_ = 0;
  const Signal* noisy_ = nullptr;
  Index start_ = 0;  // The input's sample that the estimate starts at.
  Signal estimate_;
  Signal d_estimate_;
  std::vector<float> d_voice_;
};

}  // namespace clarica::detail::net
