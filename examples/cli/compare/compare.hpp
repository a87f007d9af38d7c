#pragma once

#include <CLI/CLI.hpp>

namespace clarica::cli {

/// Adds `clarica compare`.
void add_compare_command(CLI::App& app);

}  // namespace clarica::cli
