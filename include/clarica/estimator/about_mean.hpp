#pragma once

#include <algorithm>

#include "clarica/estimator/concept.hpp"

namespace clarica::detail {

/// Calls `estimate(batch)` for a prior with a mean: on what the mean leaves of the observation,
/// which goes in `residual`. Both arrays are laid out as the batch's are.
template <class Estimate>
void estimate_about(const float* mean, float* residual, Batch batch, Estimate estimate) {
  const Index end = batch.frames * padded(batch.layout.size);
  for (Index i = 0; i < end; i += lane_count) {
    store(residual + i, load(batch.observed + i) - load(mean + i));
  }
  batch.observed = residual;
  estimate(batch);
  for (Index i = 0; i < end; i += lane_count) add_to(batch.speech + i, load(mean + i));
}

}  // namespace clarica::detail
