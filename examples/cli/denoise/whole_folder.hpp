#pragma once

#include "denoise/one_file.hpp"

namespace clarica::cli {

/// Creates a folder and its parents, if they are missing.
/// \throws FileError if it cannot.
void create_folder(const fs::path& folder);

/// Denoises every audio file under the job's input to the same name under its output. It carries on
/// past bad files, lists them at the end, and returns whether there were none.
/// \throws FileError if there is no audio, or the output cannot serve as a folder.
bool denoise_folder(const FileJob& job, const EngineFactory& engines, OutputRules rules,
                    int threads, bool skip_existing);

}  // namespace clarica::cli
