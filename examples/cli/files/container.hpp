#pragma once

#include <sndfile.h>

#include <string>

#include "files/descriptor.hpp"

// libsndfile reports success after reading only part of some inputs. These functions, which take
// an input that it has just opened, look at the container to tell which.

namespace clarica::cli {

/// Why reading a regular file would lose or garble audio; empty if it would not.
std::string container_fault(SNDFILE* sound, const SF_INFO& info, const Descriptor& file);

/// Whether the samples run to the end of the input, past what its header says, because whatever
/// wrote it could not go back to fill in the size.
bool outruns_its_header(const SF_INFO& info, const Descriptor& file);

/// Whether the input is MPEG audio that does not state its length. libsndfile then guesses one
/// from the first frame, and stops there.
bool has_guessed_length(const SF_INFO& info, const Descriptor& file);

}  // namespace clarica::cli
