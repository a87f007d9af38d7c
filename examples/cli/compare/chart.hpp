#pragma once

#include <clarica/evaluation/results.hpp>
#include <string>

namespace clarica::cli {

/// An SVG chart of each system's mean gain in SNR against the input's SNR. Recorded pairs are
/// grouped to the nearest 5 dB.
std::string gain_chart(const Results& results);

}  // namespace clarica::cli
