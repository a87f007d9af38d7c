#include "compare/tables.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "files/progress.hpp"
#include "text.hpp"

namespace clarica::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string fixed_or(std::optional<double> value, int decimals, const char* missing) {
  return value ? fixed(*value, decimals) : missing;
}

/// A field of text (RFC 4180). The apostrophe keeps a spreadsheet from running it as a formula.
std::string csv_text(const std::string& text) {
  const std::size_t first = std::min(text.find_first_not_of(' '), text.size());
  std::string field = text.find_first_of("=+-@\t\r\n") == first ? "\"'" : "\"";
  for (const char c : text) field.append(c == '"' ? 2 : 1, c);
  return field + '"';
}

Json number_or_null(std::optional<double> value) { return value ? Json(*value) : Json(); }

void add_scores(Json& object, const std::optional<Scores>& scores, const std::string& failure) {
  for (const Measure& measure : measures) {
    object[std::string(measure.key)] = number_or_null(scores ? measure.of(*scores) : std::nullopt);
  }
  if (!failure.empty()) object["failure"] = failure;
}

}  // namespace

std::vector<std::vector<std::string>> ranking_cells(const Results& results) {
  std::vector<std::vector<std::string>> rows{{"#", "System"}};
  for (const Measure& measure : measures) rows[0].emplace_back(measure.heading);
  rows[0].insert(rows[0].end(), {"x real time", "Latency ms"});
  for (const Standing& standing : results.ranking) {
    if (standing.pairs == 0) continue;
    // A mean over fewer pairs has no rank among the others.
    std::vector row{standing.failed_pairs == 0 ? std::to_string(rows.size()) : "-", standing.name};
    for (const Measure& measure : measures) {
      row.push_back(fixed_or(measure.of(standing.mean), measure.decimals, "-"));
    }
    row.push_back(fixed_or(standing.speed, 0, "-"));
    row.push_back(standing.speed ? fixed(standing.latency_ms, 1) : "-");
    rows.push_back(std::move(row));
  }
  return rows;
}

std::vector<std::string> ranking_notes(const Results& results) {
  std::vector<std::string> notes{
      "Means over " + counted(results.pairs.size(), "pair") + ", ranked by " + results.ranked_by +
          ". Higher is better, except for Itakura and latency.",
      "A + B stands for --preset " + results.preset + " --prior A --estimator B."};
  for (const Standing& standing : results.ranking) {
    if (standing.failed_pairs == 0) continue;
    notes.push_back(standing.name + " was skipped on " + counted(standing.failed_pairs, "pair") +
                    ": " + standing.failure);
  }
  if (!results.failures.empty()) {
    notes.push_back(counted(results.failures.size(), "pair") + " could not be scored.");
  }
  return notes;
}

std::string text_report(const Results& results) {
  const auto rows = ranking_cells(results);
  std::vector<std::size_t> widths(rows[0].size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - row[i].size(), ' ');
      text += i == 1 ? printable(row[i]) + padding : padding + row[i];
      text += i + 1 < row.size() ? "  " : "\n";
    }
  }
  text += '\n';
  for (const std::string& note : ranking_notes(results)) text += printable(note) + '\n';
  return text;
}

std::string csv_report(const Results& results) {
  std::string text = "file,noise,input_snr,system";
  for (const Measure& measure : measures) text.append(",").append(measure.key);
  text += ",failure\n";
  for (const ScoredPair& pair : results.pairs) {
    for (const PairResult& result : pair.results) {
      text += csv_text(pair.plan.file) + ',' + csv_text(pair.plan.noise) + ',' +
              fixed(pair.input_snr_db, 4) + ',' + csv_text(result.name) + ',';
      for (const Measure& measure : measures) {
        text += fixed_or(result.scores ? measure.of(*result.scores) : std::nullopt, 4, "") + ',';
      }
      text += csv_text(result.failure) + '\n';
    }
  }
  return text;
}

std::string json_report(const Results& results) {
  Json report{{"ranked_by", results.ranked_by}, {"preset", results.preset}};
  for (const Standing& standing : results.ranking) {
    Json row{{"system", standing.name},
             {"pairs", standing.pairs},
             {"skipped_pairs", standing.failed_pairs},
             {"speed", number_or_null(standing.speed)},
             {"latency_ms", standing.speed ? Json(standing.latency_ms) : Json()}};
    add_scores(row, standing.pairs > 0 ? std::optional(standing.mean) : std::nullopt,
               standing.failure);
    report["ranking"].push_back(std::move(row));
  }
  for (const ScoredPair& pair : results.pairs) {
    for (const PairResult& result : pair.results) {
      Json row{{"file", pair.plan.file},
               {"noise", pair.plan.noise},
               {"input_snr", pair.input_snr_db},
               {"system", result.name}};
      add_scores(row, result.scores, result.failure);
      report["scores"].push_back(std::move(row));
    }
  }
  report["failures"] = results.failures;
  // A file's name need not be UTF-8.
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace clarica::cli
