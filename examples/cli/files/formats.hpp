#pragma once

#include <cstdint>
#include <vector>

#include "files/demuxer.hpp"
#include "files/source.hpp"

// What to write an output as.

namespace clarica::cli {

/// The container that a path's extension names; null if it names none that holds audio.
const AVOutputFormat* format_for_extension(const fs::path& path);

/// That, or the input's own for an output with the same extension. "-" is WAV.
/// \throws FileError if there is none.
const AVOutputFormat& output_format(const fs::path& path, const Demuxer* input);

/// Encoders that could serve a track there, best first: its own, and then the nearest.
std::vector<const AVCodec*> encoders_for(const AVOutputFormat& format, const fs::path& path,
                                         const Track& track, AVCodecID own, bool same_format);

/// The speakers that an encoder would take these for, if it would leave each in its place.
/// 0 stands for none named.
std::optional<std::uint64_t> speakers_for(const AVCodec& encoder, const Track& track);

/// Whether a format plays the samples that this codec puts first, having no way to mark them.
bool plays_delay(const char* format, AVCodecID codec);

/// Side and back speakers count as the same, unless there are both.
bool are_same_places(std::uint64_t speakers, std::uint64_t others);

}  // namespace clarica::cli
