#pragma once

#include "files/output_file.hpp"
#include "recipe.hpp"

namespace clarica::cli {

/// Creates a folder and its parents, if they are missing.
/// \throws FileError if it cannot.
void create_folder(const fs::path& folder);

/// Denoises every audio file under `input` to the same name under `output`. It carries on past
/// bad files, lists them at the end, and returns whether there were none.
/// \throws FileError if there is no audio, or `output` cannot serve as a folder.
bool denoise_folder(const fs::path& input, const fs::path& output, const EngineFactory& engines,
                    OutputRules rules, int threads);

}  // namespace clarica::cli
