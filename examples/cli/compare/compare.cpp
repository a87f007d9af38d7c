#include "compare/compare.hpp"

#include <algorithm>
#include <atomic>
#include <clarica/evaluation/report.hpp>
#include <iostream>
#include <memory>

#include "arguments.hpp"
#include "compare/contest.hpp"
#include "compare/page.hpp"
#include "compare/pairs.hpp"
#include "files/listing.hpp"
#include "files/output_file.hpp"
#include "files/progress.hpp"
#include "recipe.hpp"

namespace clarica::cli {
namespace {

constexpr const char* compare_examples = R"(Examples:
  clarica compare --clean clean/ --noisy noisy/ --html report.html
  clarica compare --clean speech/ --noise fan.wav --snr -5 0 5 10 --csv scores.csv
  clarica compare --clean clean/ --noisy noisy/ --fair --markdown table.md
  clarica compare --clean clean/ --noisy noisy/ --system rnnoise=out/ --baseline default)";

struct CompareArguments {
  fs::path clean;
  fs::path noisy;
  std::vector<fs::path> noises;
  std::vector<double> snrs_db{0, 5, 10, 15};
  Entries entries;
  std::string rank_by = built_in_measures()[0].key;
  std::string baseline{Comparison::unprocessed};
  fs::path csv;
  fs::path json;
  fs::path markdown;
  fs::path html;
  int threads = 0;
  bool force = false;
};

std::pair<std::string, fs::path> named_folder(const std::string& text) {
  const std::size_t sign = text.find('=');
  if (sign == 0 || sign == std::string::npos || sign + 1 == text.size()) {
    throw CLI::ValidationError("--system", "it takes NAME=DIR, not " + text);
  }
  return {text.substr(0, sign), text.substr(sign + 1)};
}

/// As a shell would take it.
std::string command_line(std::span<char* const> words) {
  std::string line = "clarica";
  for (const std::string_view word : words.subspan(1)) {
    const bool plain = !word.empty() && std::ranges::all_of(word, [](unsigned char c) {
      return std::isalnum(c) != 0 || std::string_view("-_./=,+:").contains(static_cast<char>(c));
    });
    line += plain ? " " : " '";
    for (const char c : word) line += c == '\'' ? std::string("'\\''") : std::string(1, c);
    line += plain ? "" : "'";
  }
  return line;
}

Results score_pairs(Comparison& comparison, const std::vector<PairPlan>& plans,
                    const CompareArguments& arguments) {
  static_cast<void>(comparison.results(arguments.rank_by, arguments.baseline));  // To refuse early.
  Progress progress;
  std::atomic<std::size_t> done = 0;
  comparison.score_all(plans, arguments.threads, [&](const PairPlan& plan) {
    const std::size_t count = ++done;
    progress.show(static_cast<double>(count) / static_cast<double>(plans.size()),
                  std::to_string(count) + "/" + std::to_string(plans.size()) + " " + plan.label());
  });
  Results results = comparison.results(arguments.rank_by, arguments.baseline);
  for (const std::string& failure : results.failures) progress.message("clarica: " + failure);
  if (results.pairs.empty()) throw std::runtime_error("no pair could be scored");
  if (!arguments.entries.fair) {
    results.notes = {"A + B stands for --preset " + arguments.entries.preset +
                     " --prior A --estimator B. To rank those like for like, add --fair."};
  }
  return results;
}

void run_compare(const CompareArguments& arguments, const std::string& command) {
  if (arguments.noisy.empty() && arguments.noises.empty()) {
    throw CLI::RequiredError("--noisy or --noise");
  }
  const std::vector<fs::path>& noises = arguments.noises;
  const std::vector<PairPlan> plans =
      noises.empty() ? plan_recorded_pairs(arguments.clean, arguments.noisy)
                     : plan_mixtures(arguments.clean, noises, arguments.snrs_db);
  OutputRules rules(arguments.force);
  std::vector<fs::path> inputs{arguments.clean, arguments.noisy};
  for (const auto& [name, folder] : arguments.entries.systems) inputs.push_back(folder);
  for (const auto& paths : {inputs, noises, arguments.entries.models}) {
    for (const fs::path& file : require_audio_files(paths)) rules.protect(file);
  }
  const auto reports = {arguments.csv, arguments.json, arguments.markdown, arguments.html};
  check_outputs(reports, rules);

  Comparison comparison = make_comparison(arguments.entries);
  const Results results = score_pairs(comparison, plans, arguments);
  if (std::ranges::any_of(reports, is_standard_stream)) {
    std::cerr << text_report(results);
  } else {
    write_file("-", text_report(results), rules);
  }
  if (!arguments.csv.empty()) write_file(arguments.csv, csv_report(results), rules);
  if (!arguments.json.empty()) write_file(arguments.json, json_report(results), rules);
  if (!arguments.markdown.empty()) write_file(arguments.markdown, markdown_report(results), rules);
  if (!arguments.html.empty()) {
    write_file(arguments.html, html_report(results, choose_examples(comparison, results), command),
               rules);
  }
  if (!results.failures.empty()) throw CLI::RuntimeError(1);
}

void add_entry_options(CLI::App& command, Entries& entries, CLI::Option* noise) {
  CLI::Option* const preset =
      command
          .add_option("--preset", entries.preset,
                      "The preset whose prior, estimator and model are varied")
          ->check(one_of(preset_names));
  CLI::Option* const model =
      add_paths(command, "--model", entries.models, "Also score these models")->type_name("FILE");
  command
      .add_option_function<std::vector<std::string>>(
          "--system",
          [&](const auto& texts) {
            std::ranges::transform(texts, std::back_inserter(entries.systems), named_folder);
          },
          "Also score another program's output files, at any constant delay")
      ->type_name("NAME=DIR")
      ->excludes(noise);
  command.add_flag("--fair", entries.fair, "Rank the priors and estimators like for like")
      ->excludes(preset)
      ->excludes(model);
}

}  // namespace

void add_compare_command(CLI::App& app, std::span<char* const> words) {
  const auto arguments = std::make_shared<CompareArguments>();
  CLI::App& command =
      *app.add_subcommand("compare", "Rank the presets, priors and estimators on your audio");
  add_path(command, "--clean", arguments->clean, "Clean speech: a folder or a file")
      ->type_name("DIR")
      ->required();
  CLI::Option* const noisy =
      add_path(command, "--noisy", arguments->noisy, "The same with noise, under the same names")
          ->type_name("DIR");
  CLI::Option* const noise =
      add_paths(command, "--noise", arguments->noises, "Or noise to mix in: files or folders")
          ->excludes(noisy);
  command.add_option("--snr", arguments->snrs_db, "The SNRs to mix at (default: 0 5 10 15)")
      ->type_name("DB")
      ->delimiter(',')
      ->check(number_in(-100, 100))
      ->needs(noise);
  add_entry_options(command, arguments->entries, noise);
  std::vector<std::string> keys;
  for (const Measure& measure : built_in_measures()) keys.push_back(measure.key);
  command.add_option("--rank-by", arguments->rank_by, "The measure that orders the table")
      ->check(CLI::IsMember(keys));
  command.add_option("--baseline", arguments->baseline, "The row that the intervals are against")
      ->type_name("NAME");
  command.add_option("--jobs", arguments->threads, "Pairs at a time (default: one for each core)")
      ->type_name("N")
      ->check(number_in(1, 1024));
  for (CLI::Option* const option :
       {add_path(command, "--csv", arguments->csv,
                 "Write every score as CSV (- is standard output)"),
        add_path(command, "--json", arguments->json, "Write the ranking and every score as JSON"),
        add_path(command, "--markdown", arguments->markdown, "Write the tables as Markdown")}) {
    option->expected(0, 1)->default_str("-");
  }
  add_path(command, "--html", arguments->html, "Write a page with a chart, spectrograms and audio");
  command.add_flag("--force", arguments->force, "Replace existing reports");
  command.footer(compare_examples);
  command.callback([=] { run_compare(*arguments, command_line(words)); });
}

}  // namespace clarica::cli
