#pragma once

#include <clarica/core/partial_file.hpp>
#include <memory>

#include "files/file_error.hpp"

namespace clarica::cli {

/// Makes Ctrl-C, SIGTERM and SIGHUP remove every partial file before they end the program, and
/// turns a closed pipe or a file size limit into a write error. Call it before any thread starts.
void remove_partial_files_on_signals();

using PartialFilePointer = std::unique_ptr<detail::PartialFile, void (*)(detail::PartialFile*)>;

/// A partial file that those signals remove. On failure it is null, and `errno` is set.
PartialFilePointer create_partial_file(const fs::path& target);

/// Whether a name is one that `create_partial_file` gives.
bool is_partial_file(const fs::path& path);

}  // namespace clarica::cli
