#pragma once

#include "clarica/basis/subband.hpp"
#include "clarica/estimator/approximate_map.hpp"
#include "clarica/noise/tracked.hpp"
#include "clarica/prior/ggm.hpp"
#include "clarica/scales/predicted.hpp"
#include "clarica/trainer/fast_ica.hpp"

namespace clarica {

using DefaultPrior = Ggm;                 ///< Of `Enhancer<>`.
using DefaultEstimator = ApproximateMap;  ///< Of `Enhancer<>`.
using DefaultTrainer = FastIca;           ///< Of `Enhancer<>`.
using DefaultScales = PredictedScales;    ///< Of `Enhancer<>`.
using DefaultNoise = TrackedNoise;        ///< Of `Enhancer<>`.
using DefaultBasis = SubbandBasis;        ///< Of `Enhancer<>`.

}  // namespace clarica
