#pragma once

#include <sndfile.h>

#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "files/file_error.hpp"

namespace clarica::cli {

/// Closes a libsndfile handle.
struct CloseSound {
  void operator()(SNDFILE* sound) const { sf_close(sound); }
};

/// Owns a libsndfile handle.
using Sound = std::unique_ptr<SNDFILE, CloseSound>;

/// Hold this while opening a sound and asking why that failed: libsndfile keeps the cause in a
/// global.
std::mutex& sound_opening_mutex();

/// A path's extension in lower case, without the dot.
std::string extension_of(const fs::path& path);

/// The libsndfile container that an extension names, with the codec if it names that too.
std::optional<int> format_for_extension(const fs::path& path);

/// The format for a copy of `source` in the `wanted` container: the source's own encoding where
/// that fits, or else the nearest depth. `wanted` may name a codec.
int output_format(int wanted, const SF_INFO& source);

/// The bytes of one sample, or 0 if the encoding packs samples into blocks.
int sample_bytes(int format);

/// The bits to which samples are rounded, or 0 if the encoding takes floating point.
int integer_bits(int format);

}  // namespace clarica::cli
