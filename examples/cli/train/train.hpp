#pragma once

#include <CLI/CLI.hpp>

namespace clarica::cli {

/// Adds `clarica train`. Its callback reports a failure by throwing.
void add_train_command(CLI::App& app);

}  // namespace clarica::cli
