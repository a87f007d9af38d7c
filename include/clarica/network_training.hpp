#pragma once

// Trains the network behind PredictedScales. <clarica/clarica.hpp> leaves this out, since it is
// slow to compile and needs threads.

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "clarica/learning/checkpoint.hpp"
#include "clarica/learning/course.hpp"
#include "clarica/learning/optimiser.hpp"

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
  bool fine_tune = true;   ///< Start gently from the model's network, and not from random weights.
  std::uint64_t seed = 1;  ///< A seed gives the same network with any number of threads.
  int threads = 0;         ///< 0 for one on each core. At most 16 are used.
  /// If set, the state is saved here every 100 steps and on stopping early, and a run that finds it
  /// resumes: exactly from a multiple of 100, and otherwise with other mixtures.
  std::filesystem::path checkpoint{};
  /// Called after each step. Return false to stop early.
  std::function<bool(const NetworkProgress&)> on_progress{};
};

/// What `train_network` returns.
struct NetworkTrainingResult {
  Model model;               ///< The given basis, with the new network.
  NetworkProgress progress;  ///< Where training ended, with its validation.
};

namespace detail::net {

/// Tells runs apart by all that decides their result.
inline std::uint32_t fingerprint(const Model& model, const std::vector<Recording>& speech,
                                 const std::vector<Recording>& noise,
                                 const NetworkTrainingOptions& options) {
  ByteWriter out{
      model_to_bytes(Model(model.basis(), options.fine_tune ? model.network() : NetworkWeights()))};
  out.integer(options.steps);
  out.integer(options.seed, 8);
  for (const auto* recordings : {&speech, &noise}) {
    out.integer(recordings->size());
    for (const Recording& recording : *recordings) {
      out.integer(recording.samples.size(), 8);
      if (!recording.samples.empty()) out.real(recording.samples[recording.samples.size() / 2]);
    }
  }
  return crc32(out.bytes);
}

/// The share of the full learning rate: a short rise, a plateau, and a long fall to zero.
inline float learning_rate(int step, const NetworkTrainingOptions& options) {
  const float rise = static_cast<float>(step + 1) / 50;
  const float fall =
      static_cast<float>(options.steps - step) / (0.8F * static_cast<float>(options.steps));
  return (options.fine_tune ? 0.2F : 1.0F) * std::min({rise, fall, 1.0F});
}

}  // namespace detail::net

/// Trains the network on clean speech and noise, which it mixes on the fly. It holds them in
/// memory, at 4 bytes for each sample at 16 kHz; move them in to avoid a second copy.
/// \throws std::invalid_argument if an option is out of range, or there is too little audio.
/// \throws ModelError if the model or the checkpoint does not fit.
inline NetworkTrainingResult train_network(const Model& model, std::vector<Recording> speech,
                                           std::vector<Recording> noise,
                                           const NetworkTrainingOptions& options = {}) {
  using namespace detail;
  require_range("steps", options.steps, 1, 1e8);
  require_range("threads", options.threads, 0, 1024);
  require_basis(model, LearnedBasis::Kind::subband, lane_count);
  if (options.fine_tune) net::require_network(model);

  const std::uint32_t run = net::fingerprint(model, speech, noise, options);
  net::Optimiser optimiser{options.fine_tune ? model.network()
                                             : net::initial_weights(Random(options.seed))};
  NetworkProgress progress;
  if (!options.checkpoint.empty() && std::filesystem::exists(options.checkpoint)) {
    progress.step = net::load_checkpoint(options.checkpoint, run, optimiser);
  }
  const int cores = std::max(static_cast<int>(std::thread::hardware_concurrency()), 1);
  net::Course course(model, Corpus(std::move(speech), "speech"), Corpus(std::move(noise), "noise"),
                     options.seed, options.threads > 0 ? options.threads : cores);
  const auto validate = [&] {
    const auto [loss, gain] = course.examine(optimiser.weights, std::clamp(options.steps, 4, 128));
    progress.validation = {loss, gain};
  };

  const auto save = [&] {
    if (!options.checkpoint.empty())
      net::save_checkpoint(options.checkpoint, run, progress.step, optimiser);
  };

  validate();
  Eigen::ArrayXf gradient;
  while ((!options.on_progress || options.on_progress(progress)) && progress.step < options.steps) {
    const int step = progress.step;
    progress = {step + 1, course.learn(optimiser.weights, step, gradient)};
    optimiser.step(gradient, net::learning_rate(step, options), progress.step);
    if (progress.step % 500 == 0 || progress.step == options.steps) validate();
    if (progress.step % net::Course::term == 0) save();
  }
  if (progress.step < options.steps) save();
  if (!progress.validation) validate();
  // Through the file's precision, so that the model is the same before and after saving.
  return {model_from_bytes(model_to_bytes(Model(model.basis(), optimiser.weights))), progress};
}

}  // namespace clarica
