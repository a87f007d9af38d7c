#pragma once

#include <utility>

#include "files/descriptor.hpp"
#include "files/file_error.hpp"

namespace clarica::cli {

/// Makes Ctrl-C, SIGTERM and SIGHUP remove every partial file before they end the program, and
/// turns a closed pipe or a file size limit into a write error. Call it before any thread starts.
void remove_partial_files_on_signals();

/// Creates a hidden file in `folder`. On failure the descriptor is closed and `errno` is set.
std::pair<Descriptor, fs::path> create_partial_file(const fs::path& folder);

/// Removes such a file, if it is still there.
void remove_partial_file(const fs::path& path);

/// Whether a name is one that `create_partial_file` gives.
bool is_partial_file(const fs::path& path);

}  // namespace clarica::cli
