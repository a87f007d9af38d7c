#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "clarica/model/model.hpp"
#include "clarica/trainer/concept.hpp"

namespace clarica {

/// Where training stands.
struct TrainingProgress {
  Index block = 0;        ///< The block in hand, from 0.
  Index blocks = 0;       ///< How many there are.
  TrainingReport report;  ///< On the block in hand.
};

/// Options of `train_basis`.
struct TrainingOptions {
  int sample_rate = 0;     ///< Of the speech, in hertz. It has no default.
  int max_frames = 40000;  ///< At most this many frames are used, which bounds time and memory.
  std::uint64_t seed = 1;  ///< Chooses those frames. A seed always gives the same model.
  bool noisy = false;      ///< Whether the speech holds white noise, as in Kong et al.
  /// Called after each iteration. Return false to stop early, with a usable model.
  std::function<bool(const TrainingProgress&)> on_progress{};
  /// Whether the result must serve the network of `model` as it is. Each atom is then drawn toward
  /// the one that the network knows, if they differ much. Without it, the result has the trainer's
  /// own atoms and no weights: `train_network` adds those.
  bool keep_network = true;
  std::optional<Model> model{};  ///< The one to start from. By default, the basis's built-in one.
  /// Of a subband basis, and by default that model's. With another, the result has no weights.
  std::optional<int> frame_ms{};
};

/// What `train_basis` returns.
struct TrainingResult {
  Model model;            ///< For any enhancer with the same basis.
  TrainingReport report;  ///< How training went.
};

}  // namespace clarica
