#pragma once

#include "files/descriptor.hpp"
#include "files/file_error.hpp"

namespace clarica::cli {

/// An input's name for messages.
fs::path input_name(const fs::path& path);

/// Opens a file, or "-", in a form that libsndfile can read. WAV and AU from a pipe stay a stream.
/// Other formats need to seek, so from a pipe they are first copied to a nameless temporary file.
/// \throws FileError if it is missing, unreadable, empty or a terminal.
Descriptor open_input(const fs::path& path);

}  // namespace clarica::cli
