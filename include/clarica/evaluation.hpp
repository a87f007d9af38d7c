#pragma once

// Measures of speech quality, test mixtures, and the comparison of enhancers.

#include "clarica/core/standard.hpp"
#ifdef CLARICA_HAS_CXX20

#include "clarica/evaluation/comparison.hpp"
#include "clarica/evaluation/fair.hpp"
#include "clarica/evaluation/itakura.hpp"
#include "clarica/evaluation/mix.hpp"
#include "clarica/evaluation/report.hpp"
#include "clarica/evaluation/scores.hpp"
#include "clarica/evaluation/snr.hpp"
#include "clarica/evaluation/stoi.hpp"

#endif
