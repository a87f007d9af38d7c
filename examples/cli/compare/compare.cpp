#include "compare/compare.hpp"

#include <algorithm>
#include <iostream>
#include <memory>

#include "arguments.hpp"
#include "compare/contest.hpp"
#include "compare/page.hpp"
#include "compare/tables.hpp"
#include "files/listing.hpp"
#include "files/output_file.hpp"

namespace clarica::cli {
namespace {

constexpr const char* compare_examples = R"(Examples:
  clarica compare --clean clean/ --noisy noisy/ --html report.html
  clarica compare --clean speech/ --noise fan.wav --snr -5 0 5 10 --csv scores.csv
  clarica compare --clean clean/ --noisy noisy/ --model my.model --rank-by stoi)";

struct CompareArguments {
  fs::path clean;
  fs::path noisy;
  std::vector<std::string> noises;
  std::vector<double> snrs_db{0, 5, 10, 15};
  std::string preset = "default";
  std::vector<std::string> models;
  std::string rank_by{measures[0].key};
  fs::path csv;
  fs::path json;
  fs::path html;
  bool force = false;
};

void run_compare(const CompareArguments& arguments) {
  if (arguments.noisy.empty() && arguments.noises.empty()) {
    throw CLI::RequiredError("--noisy or --noise");
  }
  const std::vector<fs::path> noises(arguments.noises.begin(), arguments.noises.end());
  const std::vector<fs::path> models(arguments.models.begin(), arguments.models.end());
  const std::vector<PairPlan> plans =
      noises.empty() ? plan_recorded_pairs(arguments.clean, arguments.noisy)
                     : plan_mixtures(arguments.clean, noises, arguments.snrs_db);
  OutputRules rules(arguments.force);
  for (const auto& paths : {{arguments.clean, arguments.noisy}, noises, models}) {
    for (const fs::path& file : require_audio_files(paths)) rules.protect(file);
  }
  const auto reports = {arguments.csv, arguments.json, arguments.html};
  check_outputs(reports, rules);

  const Contest contest(arguments.preset, models);
  const Results results = contest.run(plans, arguments.rank_by);
  if (results.pairs.empty()) throw std::runtime_error("no pair could be scored");
  if (std::ranges::any_of(reports, is_standard_stream)) {
    std::cerr << text_report(results);
  } else {
    write_file("-", text_report(results), rules);
  }
  if (!arguments.csv.empty()) write_file(arguments.csv, csv_report(results), rules);
  if (!arguments.json.empty()) write_file(arguments.json, json_report(results), rules);
  if (!arguments.html.empty()) {
    write_file(arguments.html, html_report(results, contest.examples(results)), rules);
  }
  if (!results.failures.empty()) throw CLI::RuntimeError(1);
}

}  // namespace

void add_compare_command(CLI::App& app) {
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
      command.add_option("--noise", arguments->noises, "Or noise to mix in: files or folders")
          ->type_name("PATH")
          ->check(not_empty())
          ->excludes(noisy);
  command.add_option("--snr", arguments->snrs_db, "The SNRs to mix at (default: 0 5 10 15)")
      ->type_name("DB")
      ->delimiter(',')
      ->check(number_in(-100, 100))
      ->needs(noise);
  command
      .add_option("--preset", arguments->preset,
                  "The preset whose prior, estimator and model are varied")
      ->check(one_of(preset_names));
  command.add_option("--model", arguments->models, "Also score these models")
      ->type_name("FILE")
      ->check(not_empty());
  std::vector<std::string_view> keys(measures.size());
  std::ranges::transform(measures, keys.begin(), &Measure::key);
  command.add_option("--rank-by", arguments->rank_by, "The measure that orders the table")
      ->check(one_of(keys));
  for (CLI::Option* const option : {add_path(command, "--csv", arguments->csv,
                                             "Write every score as CSV (- is standard output)"),
                                    add_path(command, "--json", arguments->json,
                                             "Write the ranking and every score as JSON")}) {
    option->expected(0, 1)->default_str("-");
  }
  add_path(command, "--html", arguments->html, "Write a page with a chart, spectrograms and audio");
  command.add_flag("--force", arguments->force, "Replace existing reports");
  command.footer(compare_examples);
  command.callback([arguments] { run_compare(*arguments); });
}

}  // namespace clarica::cli
