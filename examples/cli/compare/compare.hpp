#pragma once

#include <CLI/CLI.hpp>
#include <span>

namespace clarica::cli {

/// Adds `clarica compare`. Its page records the `words` of the command line.
void add_compare_command(CLI::App& app, std::span<char* const> words);

}  // namespace clarica::cli
