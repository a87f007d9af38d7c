#include "train.hpp"

namespace clarica::cli {

void add_train_command(CLI::App& app) { app.add_subcommand("train", "Train a model"); }

}  // namespace clarica::cli
