#pragma once

// Trains the network behind PredictedScales. <clarica/clarica.hpp> leaves this out, since it is
// slow to compile and needs threads.

#include "clarica/core/standard.hpp"
#ifdef CLARICA_HAS_CXX20

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "clarica/network_training/basis_refiner.hpp"
#include "clarica/network_training/batches.hpp"
#include "clarica/network_training/checkpoint.hpp"
#include "clarica/network_training/optimiser.hpp"

namespace clarica {

/// Scores on fixed mixtures of the recordings that are held out from training.
struct Validation {
  double loss = 0;         ///< The training loss. Lower is better.
  double snr_gain_db = 0;  ///< The mean rise in SNR.
};

/// Where the network's training stands.
struct NetworkProgress {
  int step = 0;     ///< Steps done.
  double loss = 0;  ///< Of the last step's batch.
  /// Set before the first step, every 500 steps, and after the last.
  std::optional<Validation> validation{};
};

/// Options of `train_network`.
struct NetworkTrainingOptions {
  int steps = 2000;        ///< Each learns from 16 mixtures of two seconds.
  bool fine_tune = true;   ///< Start from the model's weights, and not from random ones.
  std::uint64_t seed = 1;  ///< A seed gives the same network with any number of threads.
  int threads = 0;         ///< 0 for one on each core. At most 16 are used.
  /// If set, the state is saved here every 100 steps and on stopping early, and a run that finds it
  /// resumes: exactly from a multiple of 100, and otherwise with other mixtures.
  std::filesystem::path checkpoint{};
  /// Called after each step. Return false to stop early.
  std::function<bool(const NetworkProgress&)> on_progress{};
  /// Measured impulse responses, for talkers in real rooms. Without any, rooms are synthetic.
  std::vector<Recording> rooms{};
  /// Also turn the blocks of the basis to lower the loss, every 100 steps. They stay orthogonal.
  bool refine_basis = false;
};

/// What `train_network` returns.
struct NetworkTrainingResult {
  Model model;               ///< The basis, with the new network.
  NetworkProgress progress;  ///< Where training ended, with its validation.
};

namespace detail::net {

/// Tells runs apart by all that decides their result, but for the atoms of the basis.
inline std::uint32_t fingerprint(const Model& model, const std::vector<Recording>& speech,
                                 const std::vector<Recording>& noise,
                                 const NetworkTrainingOptions& options) {
  const Network start = options.fine_tune ? model.network() : Network{model.network().shape};
  const LearnedBasis& basis = model.basis();
  LearnedBasis plain =
      identity_basis(basis.kind, basis.sample_rate, lane_count, basis.demixing.cols() / lane_count);
  plain.frame_ms = basis.frame_ms;
  ByteWriter out{model_to_bytes(Model(plain, start))};
  out.integer(options.steps);
  out.integer(options.seed, 8);
  out.integer(options.refine_basis ? 1 : 0);
  for (const auto* recordings : {&speech, &noise, &options.rooms}) {
    out.integer(recordings->size());
    for (const Recording& recording : *recordings) {
      out.integer(recording.samples.size(), 8);
      out.real(recording.weight);
      if (!recording.samples.empty()) out.real(recording.samples[recording.samples.size() / 2]);
    }
  }
  return crc32(out.bytes);
}

/// The share of the full learning rate: a short rise, a plateau, and a long fall to zero. A long
/// run takes smaller steps, which leave less noise in the weights.
inline float learning_rate(int step, const NetworkTrainingOptions& options) {
  const float rise = static_cast<float>(step + 1) / 50;
  const float fall =
      static_cast<float>(options.steps - step) / (0.8F * static_cast<float>(options.steps));
  // A short run must leave a trained network much as it is, while a long one has time to settle.
  const float tuning = std::clamp(std::sqrt(static_cast<float>(options.steps) / 80000), 0.2F, 0.7F);
  const float most = std::min(std::cbrt(10000 / static_cast<float>(options.steps)), 1.0F);
  return std::min(options.fine_tune ? tuning : 1.0F, most) * std::min({rise, fall, 1.0F});
}

/// Policies have no names, so they are told apart by what they make of one frame.
inline std::uint32_t fingerprint(const Model& model, const EstimationFactory& estimation) {
  const Layout layout = SubbandBasis(model, min_sample_rate).layout();
  const Signal ones(layout.size, 1);
  const Signal observed(layout.size, 3);
  const Signal exponent(layout.size, 1.5F);
  Signal speech(layout.size);
  estimation(make_setup<AnyPrior, SubbandBasis>(model, layout, false))(
      {layout, 1, observed.data(), observed.data(), ones.data(), ones.data(), exponent.data(),
       nullptr, speech.data()});
  if (!is_finite(speech[0]))
    refuse("the prior and the estimator give an estimate that is not finite");
  return static_cast<std::uint32_t>(std::lround(1e3F * speech[0]));
}

/// Only fine-tuning needs weights to start from.
inline void require_trainable(const Model& model, bool fine_tune) {
  require_basis(model, LearnedBasis::Kind::subband, lane_count);
  if (fine_tune) require_network(model);
  require_range("the network's count of weights",
                static_cast<double>(plan_of(model).weight_count()), 1, 1e6);
}

inline NetworkTrainingResult train(const Model& model, std::vector<Recording> speech,
                                   std::vector<Recording> noise,
                                   const NetworkTrainingOptions& options,
                                   const EstimationFactory& estimation) {
  require_range("steps", options.steps, 1, 1e8);
  require_range("threads", options.threads, 0, 1024);
  require_trainable(model, options.fine_tune);
  const Plan& plan = plan_of(model);

  const std::uint32_t run =
      fingerprint(model, speech, noise, options) ^ fingerprint(model, estimation);
  Optimiser optimiser{options.fine_tune ? model.network().weights
                                        : initial_weights(plan, Random(options.seed))};
  LearnedBasis basis = model.basis();
  BasisRefiner refiner(basis);
  NetworkProgress progress;
  if (!options.checkpoint.empty() && std::filesystem::exists(options.checkpoint))
    progress.step = load_checkpoint(options.checkpoint, run, optimiser, basis);
  const auto top_rate = static_cast<int>(plan.bins * 1000 / model.basis().frame_ms);
  Batches batches(Model(basis, model.network()),
                  Mixer(std::move(speech), std::move(noise), options.rooms, top_rate), estimation,
                  options.seed, options.threads, options.refine_basis);
  const auto validate = [&] {
    const auto [loss, gain] =
        batches.validate(optimiser.weights, std::clamp(options.steps, 4, 256));
    progress.validation = {loss, gain};
  };
  const auto save = [&] {
    if (!options.checkpoint.empty())
      save_checkpoint(options.checkpoint, run, progress.step, optimiser, basis, model.basis());
  };

  validate();
  Eigen::ArrayXf gradient;
  while ((!options.on_progress || options.on_progress(progress)) && progress.step < options.steps) {
    const int step = progress.step;
    progress = {step + 1, batches.learn(optimiser.weights, step, gradient)};
    const float rate = learning_rate(step, options);
    optimiser.step(plan, gradient.head(plan.weight_count()), rate, progress.step);
    if (options.refine_basis) refiner.add(&gradient[plan.weight_count()]);
    const bool is_last = progress.step == options.steps;
    const bool is_round = progress.step % Batches::checkpoint_interval == 0;
    if (options.refine_basis && (is_round || is_last)) {
      refiner.turn(basis, rate);
      batches.set_basis(basis);
    }
    if (progress.step % 500 == 0 || is_last) validate();
    if (is_round) save();
  }
  if (progress.step < options.steps) save();
  if (!progress.validation) validate();
  // Through the file's precision, so that the model is the same before and after saving.
  const Model trained(basis, {model.network().shape, optimiser.weights});
  return {model_from_bytes(model_to_bytes(trained)), progress};
}

}  // namespace detail::net

/// Trains a network of the model's shape on clean speech and noise, which it mixes on the fly. It
/// holds them in memory, at 4 bytes a sample; move them in to avoid a second copy.
///
/// The network learns to serve this prior and this estimator, with their `settings`. The estimator
/// is given a diagonal covariance, and must then take each coefficient alone.
/// \throws std::invalid_argument if an option is out of range, or there is too little audio.
/// \throws ModelError if the model or the checkpoint does not fit.
template <PriorPolicy Prior = DefaultPrior, EstimatorPolicy<Prior> Estimator = DefaultEstimator>
NetworkTrainingResult train_network(
    const Model& model, std::vector<Recording> speech, std::vector<Recording> noise,
    const NetworkTrainingOptions& options = {},
    const typename Enhancer<Prior, Estimator>::Settings& settings = {}) {
  return detail::net::train(model, std::move(speech), std::move(noise), options,
                            detail::net::estimation_by<Prior, Estimator>(settings));
}

}  // namespace clarica

#endif
