#pragma once

#include "clarica/model/format.hpp"
#include "clarica/model/generated/clarica_dense_model.hpp"
#include "clarica/model/generated/clarica_subband_model.hpp"

// docs/training.md has the commands that generate these two, and the credits for their data.

namespace clarica {

/// The subband basis and the network of `Enhancer<>` and `LightEnhancer`, for every sample rate.
inline const Model& built_in_model() {
  static const Model model = model_from_bytes(clarica_subband_model);
  return model;
}

/// The dense basis of `Hong2004`: 50 samples at 16 kHz.
inline const Model& built_in_dense_model() {
  static const Model model = model_from_bytes(clarica_dense_model);
  return model;
}

}  // namespace clarica
