#pragma once

#include <CLI/CLI.hpp>

namespace clarica::cli {

/// Adds `clarica denoise`.
void add_denoise_command(CLI::App& app);

}  // namespace clarica::cli
