#pragma once

#include <string>

#include "plot/canvas.hpp"
#include "plot/spectrogram.hpp"

namespace clarica::cli {

/// An image file of two spectrograms, one above the other, with axes and one scale of colours.
std::string draw_before_and_after(const Spectrogram& before, const Spectrogram& after,
                                  ImageFormat format);

}  // namespace clarica::cli
