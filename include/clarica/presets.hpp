#pragma once

#include "clarica/core/standard.hpp"
#ifdef CLARICA_HAS_CXX20

#include "clarica/basis/dense.hpp"
#include "clarica/enhancer.hpp"
#include "clarica/estimator/ml_shrinkage.hpp"
#include "clarica/noise/gated.hpp"
#include "clarica/noise/white.hpp"
#include "clarica/prior/laplacian.hpp"
#include "clarica/scales/fixed.hpp"
#include "clarica/scales/tracked.hpp"
#include "clarica/trainer/natural_gradient_ggm.hpp"

namespace clarica {

/// Hong's basis: Hamming-windowed frames of 50 samples at half overlap.
using HongBasis = DenseBasis<>;

/// Kong's frames of 40 samples, learned from the noisy signal, with four repairs: W starts from a
/// DCT and is orthogonalised, frames overlap, and the noise is taken off the fitted scales.
using KongBasis = DenseBasis<DenseFormat{
    .size = 40,
    .hop = 10,
    .window = FrameWindow::rectangular,
    .cosine_start = true,
    .training = {.orthogonalise = true, .from_input = true, .most_iterations = 10}}>;

/// Kong's basis without the repairs.
using LiteralKongBasis =
    DenseBasis<DenseFormat{.size = 40,
                           .hop = 40,
                           .window = FrameWindow::rectangular,
                           .training = {.from_input = true, .remove_noise = false}}>;

/// The cheapest practical preset: no network, so it follows steady noise only.
using LightEnhancer = Enhancer<Ggm, ApproximateMap, FastIca, TrackedScales>;

/// The system of Hong, Rosca and Balan (2004). Its built-in model serves 16 kHz only.
using Hong2004 = Enhancer<Laplacian, ApproximateMap, FastIca, FixedScales, GatedNoise, HongBasis>;

/// The system of Kong et al. (2004), for white noise. It needs no model: see `Enhancer::fit`.
using Kong2004 = Enhancer<Ggm, MlShrinkage, NaturalGradientGgm, FixedScales, WhiteNoise, KongBasis>;

/// `Kong2004` as the paper has it, without the repairs.
using LiteralKong2004 =
    Enhancer<Ggm, MlShrinkage, NaturalGradientGgm, FixedScales, WhiteNoise, LiteralKongBasis>;

}  // namespace clarica

#endif
