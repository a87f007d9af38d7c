#include <CLI/CLI.hpp>
#include <clarica/version.hpp>
#include <exception>
#include <iostream>
#include <string>

#include "compare/compare.hpp"
#include "denoise/denoise.hpp"
#include "files/partial_files.hpp"
#include "files/progress.hpp"
#include "train/train.hpp"

namespace clarica::cli {
namespace {

constexpr int usage_error = 2;

constexpr const char* examples = R"(Examples:
  clarica denoise noisy.wav clean.wav
  clarica denoise recordings/ cleaned/
  clarica compare --clean clean/ --noisy noisy/ --html report.html
  clarica train speech/ --output my.model

Each command has its own --help.)";

int run(int argc, char** argv) {
  CLI::App app("Removes noise from speech.", "clarica");
  app.set_version_flag("--version", "clarica " + std::string(library_version));
  add_denoise_command(app);
  add_compare_command(app, {argv, static_cast<std::size_t>(argc)});
  add_train_command(app);
  app.require_subcommand(0, 1);
  app.footer(examples);  // Last, or the commands would inherit it.
  try {
    app.parse(argc, argv);
  } catch (const CLI::RuntimeError& error) {
    return error.get_exit_code();
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : usage_error;
  }
  if (!app.get_subcommands().empty()) return 0;
  std::cerr << app.help();
  return usage_error;
}

}  // namespace
}  // namespace clarica::cli

int main(int argc, char** argv) {
  try {
    clarica::cli::remove_partial_files_on_signals();
    return clarica::cli::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "clarica: " << clarica::cli::printable(error.what()) << '\n';
    return 1;
  }
}
