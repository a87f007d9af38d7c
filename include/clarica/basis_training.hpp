#pragma once

#include "clarica/core/standard.hpp"
#ifdef CLARICA_HAS_CXX20

#include <span>
#include <vector>

#include "clarica/basis_training/learn.hpp"
#include "clarica/defaults.hpp"

namespace clarica {

/// Learns a basis and the prior's statistics from recordings of one channel each.
/// \throws std::invalid_argument if they are too short, silent, constant or not finite.
template <BasisPolicy Basis = DefaultBasis, TrainerPolicy Trainer = DefaultTrainer>
TrainingResult train_basis(std::span<const std::span<const float>> recordings,
                           const TrainingOptions& options, const Trainer& trainer = {}) {
  const int rate = detail::checked_rate(options.sample_rate);
  kit::require_range("max_frames", options.max_frames, 1, 1e6);
  const Basis untrained(Model(detail::untrained_basis<Basis>(options)), rate);
  const detail::TrainingFrames frames(recordings, untrained.layout(), options.max_frames,
                                      options.seed);
  if (!frames.problem().empty()) kit::refuse(frames.problem());
  return detail::train_model<Basis>(trainer, frames, options);
}

/// As above, from vectors.
template <BasisPolicy Basis = DefaultBasis, TrainerPolicy Trainer = DefaultTrainer>
TrainingResult train_basis(std::span<const std::vector<float>> recordings,
                           const TrainingOptions& options, const Trainer& trainer = {}) {
  const std::vector<std::span<const float>> views(recordings.begin(), recordings.end());
  return train_basis<Basis>(views, options, trainer);
}

/// As above, from one recording.
template <BasisPolicy Basis = DefaultBasis, TrainerPolicy Trainer = DefaultTrainer>
TrainingResult train_basis(std::span<const float> speech, const TrainingOptions& options,
                           const Trainer& trainer = {}) {
  return train_basis<Basis>(std::span(&speech, 1), options, trainer);
}

}  // namespace clarica

#endif
