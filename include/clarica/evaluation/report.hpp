#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "clarica/evaluation/tables.hpp"

// The reports of `clarica compare`, for any comparison.

namespace clarica {
namespace detail {

inline std::string json_text(std::string_view text) {
  return '"' + backslashed(text, "\"\\") + '"';
}

inline std::string json_number(std::optional<double> value) {
  return value ? brief(*value) : "null";
}

/// The members of a JSON object or array, each with a comma before it but the first.
struct JsonList {
  std::string separator = ", ";
  std::string text{};

  JsonList& add(const std::string& value) {
    text.append(text.empty() ? "" : separator).append(value);
    return *this;
  }
  JsonList& add(std::string_view key, const std::string& value) {
    return add(json_text(key) + ": " + value);
  }

  [[nodiscard]] std::string object() const { return '{' + text + '}'; }
  [[nodiscard]] std::string array() const { return '[' + text + ']'; }
};

inline void add_scores(JsonList& row, const Results& results, const std::optional<Scores>& scores,
                       const std::string& failure) {
  for (const Measure& measure : results.measures)
    row.add(measure.key, json_number(scores ? measure.of(*scores) : std::nullopt));
  if (!failure.empty()) row.add("failure", json_text(failure));
}

inline std::string json_of(const Results& results, const Standing& standing) {
  JsonList row;
  row.add("system", json_text(standing.name))
      .add("pairs", std::to_string(standing.pairs))
      .add("skipped_pairs", std::to_string(standing.failed_pairs))
      .add("speed", json_number(standing.speed))
      .add("latency_ms", standing.speed ? brief(standing.latency_ms) : "null");
  add_scores(row, results, standing.pairs > 0 ? std::optional(standing.mean) : std::nullopt,
             standing.failure);
  JsonList differences;
  for (const Measure& measure : results.measures) {
    const std::optional<Interval> gain = results.difference(standing, measure);
    differences.add(
        measure.key,
        gain ? JsonList().add("mean", brief(gain->mean)).add("margin", brief(gain->margin)).object()
             : "null");
  }
  return row.add("against_baseline", differences.object()).object();
}

/// Cells padded to their columns' widths, with names to the left and numbers to the right.
inline std::vector<std::vector<std::string>> padded_cells(Table table) {
  const auto width = [](const std::string& text) {
    return static_cast<std::size_t>(
        std::ranges::count_if(text, [](unsigned char c) { return (c & 0xC0U) != 0x80U; }));
  };
  for (std::size_t column = 0; column < table.rows[0].size(); ++column) {
    std::size_t widest = 0;
    for (auto& row : table.rows)
      widest = std::max(widest, width(row[column] = printable(row[column])));
    for (auto& row : table.rows) {
      row[column].insert(column == table.name_column ? row[column].size() : 0,
                         widest - width(row[column]), ' ');
    }
  }
  return table.rows;
}

}  // namespace detail

/// The tables and their notes, for a terminal.
inline std::string text_report(const Results& results) {
  std::string text;
  for (const detail::Table& table : detail::tables_of(results)) {
    if (!text.empty()) text += detail::printable(table.title) + ":\n";
    for (const auto& row : detail::padded_cells(table)) {
      for (const std::string& cell : row)
        text.append(cell).append(&cell == &row.back() ? "\n" : "  ");
    }
    text += '\n';
  }
  for (const std::string& note : detail::notes_of(results)) text += detail::printable(note) + '\n';
  return text;
}

/// The same in Markdown.
inline std::string markdown_report(const Results& results) {
  const auto plain = [](const std::string& text) {
    return detail::backslashed(text, "\\`*_[]<>|&~$");
  };
  std::string text;
  for (const detail::Table& table : detail::tables_of(results)) {
    text += "## " + plain(table.title) + "\n\n";
    for (const auto& row : table.rows) {
      for (const std::string& cell : row) text += "| " + plain(cell) + ' ';
      text += "|\n";
      if (&row != table.rows.data()) continue;
      for (std::size_t i = 0; i < row.size(); ++i) text += i == table.name_column ? "|---" : "|--:";
      text += "|\n";
    }
    text += '\n';
  }
  for (const std::string& note : detail::notes_of(results)) text += "- " + plain(note) + '\n';
  return text;
}

/// A line for each pair and system.
inline std::string csv_report(const Results& results) {
  using detail::csv_text;
  // The columns of the first release keep their places, up to `failure`.
  std::vector<Measure> measures = results.measures;
  std::rotate(measures.begin(), measures.begin() + 1, measures.begin() + 6);
  constexpr std::size_t failure_column = 5;
  std::string text = "file,noise,input_snr,system";
  for (std::size_t i = 0; i < measures.size(); ++i) {
    text.append(i == failure_column ? ",failure," : ",")
        .append(i < 7 ? measures[i].key : csv_text(measures[i].key));
  }
  text += '\n';
  for (const ScoredPair& pair : results.pairs) {
    for (const PairResult& result : pair.results) {
      text += csv_text(pair.plan.file) + ',' + csv_text(pair.plan.noise) + ',' +
              detail::fixed(pair.input_snr_db, 4) + ',' + csv_text(result.name);
      for (std::size_t i = 0; i < measures.size(); ++i) {
        if (i == failure_column) text += ',' + csv_text(result.failure);
        const std::optional<Scores>& scores = result.scores;
        text += ',' + detail::fixed_or(scores ? measures[i].of(*scores) : std::nullopt, 4, "");
      }
      text += '\n';
    }
  }
  return text;
}

/// The ranking with its intervals, and every score.
inline std::string json_report(const Results& results) {
  using detail::json_text, detail::JsonList;
  JsonList ranking{",\n  "};
  for (const Standing& standing : results.ranking) ranking.add(detail::json_of(results, standing));
  JsonList scores{",\n  "};
  for (const ScoredPair& pair : results.pairs) {
    for (const PairResult& result : pair.results) {
      JsonList row;
      row.add("file", json_text(pair.plan.file))
          .add("noise", json_text(pair.plan.noise))
          .add("input_snr", detail::brief(pair.input_snr_db))
          .add("system", json_text(result.name))
          .add("delay_ms", detail::brief(result.delay_ms));
      detail::add_scores(row, results, result.scores, result.failure);
      scores.add(row.object());
    }
  }
  const auto texts = [](const std::vector<std::string>& lines) {
    JsonList list{",\n  "};
    for (const std::string& line : lines) list.add(json_text(line));
    return list.array();
  };
  return JsonList{",\n "}
             .add("ranked_by", json_text(results.ranked_by.key))
             .add("baseline", json_text(results.baseline.name))
             .add("like_for_like", results.like_for_like ? "true" : "false")
             .add("notes", texts(detail::notes_of(results)))
             .add("ranking", ranking.array())
             .add("scores", scores.array())
             .add("failures", texts(results.failures))
             .object() +
         '\n';
}

}  // namespace clarica
