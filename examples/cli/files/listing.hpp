#pragma once

#include <span>
#include <vector>

#include "files/file_error.hpp"

namespace clarica::cli {

/// The audio files in a folder and its subfolders, sorted, leaving out the folder `excluded`.
/// A path that is not a folder lists itself.
///
/// A file counts as audio by its extension or its content. Broken files and unreadable folders are
/// listed too, so that opening them reports the cause.
std::vector<fs::path> list_audio_files(const fs::path& path, const fs::path& excluded = {});

/// The same for several paths, in their order.
/// \throws FileError if one of them is a folder with no audio.
std::vector<fs::path> require_audio_files(std::span<const fs::path> paths);

}  // namespace clarica::cli
