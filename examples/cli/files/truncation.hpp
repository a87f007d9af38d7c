#pragma once

#include <sndfile.h>

#include <cstdint>

#include "files/descriptor.hpp"

// libsndfile reads what is left of a file that was cut short, and reports success.

namespace clarica::cli {

/// Whether a size in a header is one of those that writers put there when they cannot know it.
bool is_placeholder_size(std::uint64_t bytes);

/// Whether the container of a regular file, just opened, shows that its end is missing.
bool lacks_its_end(SNDFILE* sound, const SF_INFO& info, const Descriptor& file);

/// Whether `info.frames` is a promise, so that fewer frames mean damage, and not a guess.
bool has_exact_length(const SF_INFO& info, const Descriptor& file);

}  // namespace clarica::cli
