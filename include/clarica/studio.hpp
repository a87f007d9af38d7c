#pragma once

// The preset for recordings. It stands apart from <clarica/clarica.hpp>, so that only those who use
// it compile its model.

#include "clarica/core/standard.hpp"
#ifdef CLARICA_HAS_CXX20

#include "clarica/enhancer.hpp"
#include "clarica/model/generated/clarica_studio_model.hpp"

namespace clarica {

/// The basis and the network of `StudioEnhancer`, for every sample rate.
inline const Model& built_in_studio_model() {
  static const Model model = model_from_bytes(clarica_studio_model);
  return model;
}

/// The subband basis, with the studio model as its built-in one.
struct StudioBasis : SubbandBasis {
  using SubbandBasis::SubbandBasis;

  /// See BasisPolicy.
  static Model default_model(int /*sample_rate*/) { return built_in_studio_model(); }
};

/// For when sound matters more than delay: longer frames, and a larger network that looks ahead.
using StudioEnhancer = Enhancer<DefaultPrior, DefaultEstimator, DefaultTrainer, DefaultScales,
                                DefaultNoise, StudioBasis>;

}  // namespace clarica

#endif
