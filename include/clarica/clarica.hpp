#pragma once

// The enhancer, every policy and preset, and model files. Two parts stand apart:
// <clarica/evaluation.hpp> scores enhancers, and <clarica/network_training.hpp> trains the network.

#include "clarica/core/standard.hpp"
#ifdef CLARICA_HAS_CXX20

#include "clarica/enhancer.hpp"
#include "clarica/estimator/iterative_thresholding.hpp"
#include "clarica/model/embed.hpp"
#include "clarica/model/file.hpp"
#include "clarica/noise/given.hpp"
#include "clarica/presets.hpp"
#include "clarica/version.hpp"

#endif
