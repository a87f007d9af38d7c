#pragma once

#include <memory>

#include "files/output_file.hpp"
#include "files/sink.hpp"

// The few formats that FFmpeg cannot write, and mostly cannot read, go through libsndfile. Their
// extension decides that. So does big-endian WAV, by its first bytes, which FFmpeg would misread.

namespace clarica::cli {

bool is_rare_input(const fs::path& path);

/// Those, and SPHERE.
bool is_rare_output(const fs::path& path);

std::unique_ptr<Source> open_rare_source(const std::shared_ptr<InputFile>& file);

/// `path` gives the format.
std::unique_ptr<Sink> open_rare_sink(const fs::path& path, const Track& track, OutputFile& file);

}  // namespace clarica::cli
