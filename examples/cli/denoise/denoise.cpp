#include "denoise/denoise.hpp"

#include <cmath>
#include <memory>

#include "arguments.hpp"
#include "denoise/one_file.hpp"
#include "denoise/whole_folder.hpp"
#include "files/progress.hpp"
#include "text.hpp"

namespace clarica::cli {
namespace {

constexpr const char* denoise_examples = R"(Examples:
  clarica denoise noisy.wav clean.flac
  clarica denoise recordings/ cleaned/ --preset studio
  clarica denoise talk.mp3 talk.wav --max-attenuation 12 --plot talk.png
  clarica denoise talk.mp4 clean.mp4 --removed noise.flac
  clarica denoise call.wav clean.wav --noise-sample hum.wav
  sox in.wav -t wav - rate 48k | clarica denoise - - | sox -t wav - out.flac norm)";

struct DenoiseArguments {
  FileJob job;
  Recipe recipe;
  bool force = false;
  bool skip_existing = false;
  int threads = 0;
};

/// "128k", "128" and "128000" are the same.
std::int64_t bit_rate_in(std::string text) {
  const bool kilobits = text.ends_with('k') || text.ends_with('K');
  if (kilobits) text.pop_back();
  double rate = 0;
  if (CLI::detail::lexical_cast(text, rate) && (kilobits || rate < 1000)) rate *= 1000;
  if (std::isnan(rate) || rate < 4000 || rate > 6e6)
    throw CLI::ValidationError("--bitrate", "must be from 4k to 6000k");
  return static_cast<std::int64_t>(rate);
}

bool names_folder(const fs::path& path) {
  std::error_code ignored;
  return !is_standard_stream(path) && fs::is_directory(path, ignored);
}

void denoise_one(FileJob job, const EngineFactory& engines, OutputRules rules, bool skip_existing) {
  if (names_folder(job.output) || !job.output.has_filename()) {
    if (is_standard_stream(job.input)) {
      throw FileError(job.output, "is a folder, and standard input has no name to keep");
    }
    create_folder(job.output);
    job.output /= job.input.filename();
  }
  rules.protect(job.input);
  if (skip_existing && rules.is_done(job.output)) return;
  check_outputs({job.output, job.plot, job.removed}, rules);
  Progress progress;
  denoise_file(job, engines, rules, [&](double seconds, double fraction) {
    progress.show(fraction, fixed(seconds, 0) + " s of " + job.input.filename().string());
  });
}

void run_denoise(const DenoiseArguments& arguments) {
  const FileJob& job = arguments.job;
  if (!job.plot.empty() && !is_standard_stream(job.plot) && extension_of(job.plot) != "png") {
    throw CLI::ValidationError("--plot", "the file's name must end in .png");
  }
  if (is_standard_stream(job.input) && is_standard_stream(arguments.recipe.noise_sample)) {
    throw CLI::ValidationError("--noise-sample", "standard input is already taken by IN");
  }
  const EngineFactory engines(arguments.recipe);
  OutputRules rules(arguments.force);
  rules.protect(arguments.recipe.model);
  rules.protect(arguments.recipe.noise_sample);
  if (!names_folder(job.input)) {
    denoise_one(job, engines, rules, arguments.skip_existing);
    return;
  }
  if (!job.plot.empty()) throw CLI::ValidationError("--plot", "it draws one file, not a folder");
  if (!job.removed.empty())
    throw CLI::ValidationError("--removed", "it takes one file, not a folder");
  if (is_standard_stream(job.output)) {
    throw CLI::ValidationError("OUT", "a folder cannot go to standard output");
  }
  if (!denoise_folder(job, engines, rules, arguments.threads, arguments.skip_existing)) {
    throw CLI::RuntimeError(1);
  }
}

}  // namespace

void add_denoise_command(CLI::App& app) {
  const auto arguments = std::make_shared<DenoiseArguments>();
  Recipe& recipe = arguments->recipe;
  CLI::App& command = *app.add_subcommand("denoise", "Remove noise from a file or a folder");
  add_path(command, "IN", arguments->job.input,
           "A recording, a video, a folder, or - for standard input")
      ->type_name("")
      ->required();
  add_path(command, "OUT", arguments->job.output,
           "A file whose extension gives its format, a folder, or - for WAV on standard output")
      ->type_name("")
      ->required();
  command
      .add_option("--preset", recipe.preset,
                  "studio sounds best, light is the fastest, and two are published systems")
      ->check(one_of(preset_names));
  command.add_option("--prior", recipe.prior, "Replace the preset's prior")
      ->check(one_of(prior_names));
  command.add_option("--estimator", recipe.estimator, "Replace the preset's estimator")
      ->check(one_of(estimator_names));
  add_path(command, "--model", recipe.model, "Use a model from `clarica train`");
  add_path(command, "--noise-sample", recipe.noise_sample,
           "A recording of the noise alone, at the input's rate and level");
  command
      .add_option_function<float>(
          "--max-attenuation", [&recipe](float value) { recipe.max_attenuation_db = value; },
          "Turn nothing down by more than this, from 0 (no change) to 120")
      ->type_name("DB")
      ->check(number_in(0, 120));
  command.add_flag("--independent-channels", recipe.independent_channels,
                   "Denoise each channel alone, even where they share a voice");
  add_path(command, "--plot", arguments->job.plot, "Draw spectrograms of before and after")
      ->type_name("FILE.png");
  command.add_option("--jobs", arguments->threads, "Files at a time (default: one for each core)")
      ->type_name("N")
      ->check(number_in(1, 1024));
  add_path(command, "--removed", arguments->job.removed, "Also write what was taken out");
  OutputSettings& settings = arguments->job.settings;
  command
      .add_option_function<std::string>(
          "--bitrate",
          [&settings](const std::string& text) { settings.bit_rate = bit_rate_in(text); },
          "Of lossy output, as 128k (default: the input's)")
      ->type_name("RATE");
  command.add_option("--gain", settings.gain_db, "Turn the output up or down")
      ->type_name("DB")
      ->check(number_in(-200, 60));
  CLI::Option* const force =
      command.add_flag("--force", arguments->force, "Replace existing outputs (never an input)");
  command
      .add_flag("--skip-existing", arguments->skip_existing,
                "Leave existing outputs, to resume a folder")
      ->excludes(force);
  command.footer(denoise_examples);
  command.callback([arguments] { run_denoise(*arguments); });
}

}  // namespace clarica::cli
