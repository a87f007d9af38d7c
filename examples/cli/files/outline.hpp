#pragma once

#include "files/input_file.hpp"

namespace clarica::cli {

/// For the formats whose packets cannot show that audio is missing, checks the outermost structure.
/// `format` is FFmpeg's name.
/// \throws FileError if the file is cut short, or is several joined.
void require_whole_outline(InputFile& file, const char* format);

}  // namespace clarica::cli
