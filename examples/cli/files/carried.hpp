#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "files/ffmpeg.hpp"
#include "files/file_error.hpp"

// What goes from an input to its output untouched.

namespace clarica::cli {

/// Copies the tags and the chapters.
void carry_tags(const AVFormatContext& from, AVFormatContext& to);

/// Copies a stream's tags and role, and for one that is not audio its rotation and the like.
void carry_description(const AVStream& from, AVStream& to);

/// Adds cover art in the form that the output has for it, if any. Returns the stream that needs the
/// picture as a packet, or null.
AVStream* carry_cover(const AVStream& from, AVFormatContext& to);

/// Adds a stream of pictures, subtitles, attachments or data. Returns null for the last two if the
/// output has no place for them.
/// \throws FileError, about `name`, if it has none for the first two.
AVStream* carry_stream(const AVStream& from, const AVFormatContext& container, AVFormatContext& to,
                       const fs::path& name);

/// Bytes as text (RFC 4648).
std::string base64(std::string_view bytes);

}  // namespace clarica::cli
