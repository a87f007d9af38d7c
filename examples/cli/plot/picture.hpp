#pragma once

#include <string>

#include "plot/canvas.hpp"
#include "plot/spectrogram.hpp"

namespace clarica::cli {

/// A PNG file of two spectrograms, one above the other, with axes and one scale of colours.
std::string draw_before_and_after(const Spectrogram& before, const Spectrogram& after);

/// A JPEG file of one, in the colours that `reference` would have.
std::string draw_alone(const Spectrogram& spectrogram, const Spectrogram& reference);

}  // namespace clarica::cli
