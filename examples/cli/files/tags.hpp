#pragma once

#include <sndfile.h>

namespace clarica::cli {

/// Copies text tags, broadcast information, cue points, loops and the speaker layout to a file
/// that has no samples yet. What its format cannot hold is left out.
void copy_tags(SNDFILE* from, SNDFILE* to, int channels);

}  // namespace clarica::cli
