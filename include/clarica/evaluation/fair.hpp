#pragma once

#include "clarica/enhancer.hpp"
#include "clarica/evaluation/comparison.hpp"

namespace clarica {

/// A prior and an estimator on scales that favour none, for `Comparison::add`.
///
/// The default's network was trained through one prior and one estimator, so under it every other
/// starts behind. These scales are tracked, with no margin on the noise and no limit on
/// attenuation: nothing in them was trained or tuned for any entrant.
template <PriorPolicy Prior, EstimatorPolicy<Prior> Estimator>
FairEntrant fair_entrant(const kit::SettingsOf<Prior>& prior = {},
                         const kit::SettingsOf<Estimator>& estimator = {}) {
  return {[=](int rate) {
    return Denoiser::from(Enhancer<Prior, Estimator, DefaultTrainer, TrackedScales>(
        {.sample_rate = rate, .max_attenuation_db = unlimited_attenuation_db},
        {.prior = prior, .estimator = estimator, .scales = TrackedScales::neutral}));
  }};
}

}  // namespace clarica
