#pragma once

#include <sndfile.h>

#include "files/descriptor.hpp"

// libsndfile reads what is left of a file that was cut short, and reports success.

namespace clarica::cli {

/// Whether the container of a regular file, just opened, shows that its end is missing.
bool lacks_its_end(SNDFILE* sound, const SF_INFO& info, const Descriptor& file);

/// Whether the samples run to the end of the input, past what its header says, because whatever
/// wrote it could not go back to fill in the size.
bool outruns_its_header(const SF_INFO& info, const Descriptor& file);

/// Whether `info.frames` is a promise, so that fewer frames mean damage, and not a guess.
bool has_exact_length(const SF_INFO& info, const Descriptor& file);

}  // namespace clarica::cli
