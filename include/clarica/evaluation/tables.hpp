#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "clarica/evaluation/results.hpp"
#include "clarica/evaluation/text.hpp"

// The tables and notes of a comparison, before they are given any format.

namespace clarica::detail {

struct Table {
  std::string title;
  std::vector<std::vector<std::string>> rows;  // The headings come first.
  std::size_t name_column = 0;                 // The others hold numbers.
};

inline std::string fixed_or(std::optional<double> value, int decimals, const char* missing) {
  return value ? fixed(*value, decimals) : missing;
}

/// The ranking without the rows that scored on no pair. Rows whose scores are all the same become
/// one, under both names.
inline std::vector<Standing> distinct_rows(const Results& results) {
  std::vector<Standing> rows;
  for (const Standing& row : results.ranking) {
    const auto twin = std::ranges::find_if(rows, [&](const Standing& other) {
      return std::ranges::all_of(results.pairs, [&](const ScoredPair& pair) {
        return pair.results[row.entry].scores == pair.results[other.entry].scores;
      });
    });
    if (twin != rows.end()) {
      twin->name.append(" = ").append(row.name);
    } else if (row.pairs > 0) {
      rows.push_back(row);
    }
  }
  return rows;
}

inline Table ranking_table(const Results& results, const std::vector<Standing>& rows) {
  const Measure& first = results.ranked_by;
  Table table{"Ranking", {{"#", "System", first.heading, "Against baseline"}}, 1};
  std::vector<Measure> others = results.measures;
  std::erase_if(others, [&](const Measure& measure) { return measure.key == first.key; });
  for (const Measure& measure : others) table.rows[0].push_back(measure.heading);
  table.rows[0].insert(table.rows[0].end(), {"x real time", "Latency ms"});
  for (const Standing& row : rows) {
    const std::optional<Interval> gain = results.difference(row, first);
    // A mean over fewer pairs has no rank among the others.
    std::vector<std::string> cells{
        row.failed_pairs == 0 ? std::to_string(table.rows.size()) : "-", row.name,
        fixed_or(first.of(row.mean), first.decimals, "-"),
        gain && row.entry != results.baseline.entry
            ? fixed(gain->mean, first.decimals) + " \xC2\xB1 " + fixed(gain->margin, first.decimals)
            : "-"};
    for (const Measure& measure : others)
      cells.push_back(fixed_or(measure.of(row.mean), measure.decimals, "-"));
    cells.push_back(fixed_or(row.speed, 0, "-"));
    cells.push_back(row.speed ? fixed(row.latency_ms, 1) : "-");
    table.rows.push_back(std::move(cells));
  }
  return table;
}

/// The ranking's measure in each group of pairs, with a column for each ranked row.
template <class Key, class Name>
Table table_by(const std::string& what, const Results& results, const std::vector<Standing>& rows,
               Key key, Name name) {
  std::map<decltype(key(results.pairs[0])), std::vector<const ScoredPair*>> groups;
  for (const ScoredPair& pair : results.pairs) groups[key(pair)].push_back(&pair);
  Table table{results.ranked_by.heading + " by " + what + ", for each rank", {{what, "Pairs"}}};
  const auto ranked = std::ranges::count(rows, 0U, &Standing::failed_pairs);
  for (int i = 1; i <= ranked; ++i)
    table.rows[0].push_back(std::string("#").append(std::to_string(i)));
  for (const auto& [group, pairs] : groups) {
    std::vector<std::string>& cells = table.rows.emplace_back();
    cells = {name(group), std::to_string(pairs.size())};
    for (int i = 0; i < ranked; ++i) {
      MeanScores means;
      for (const ScoredPair* pair : pairs)
        means.add(pair->results[rows[i].entry].scores.value_or(Scores{}));
      cells.push_back(
          fixed_or(results.ranked_by.of(means.mean()), results.ranked_by.decimals, "-"));
    }
  }
  return table;
}

/// The ranking, then the tables by SNR and by noise where there are several of those.
inline std::vector<Table> tables_of(const Results& results) {
  const std::vector<Standing> rows = distinct_rows(results);
  std::vector tables{ranking_table(results, rows),
                     table_by(
                         "SNR", results, rows, [](const ScoredPair& p) { return p.snr_group(); },
                         [](double snr) { return brief(snr) + " dB"; }),
                     table_by(
                         "noise", results, rows, [](const ScoredPair& p) { return p.plan.noise; },
                         [](const std::string& noise) { return noise; })};
  std::erase_if(
      tables, [](const Table& table) { return table.name_column == 0 && table.rows.size() <= 2; });
  return tables;
}

/// Empty if no delay was found in a row's audio.
inline std::string delay_note(const Results& results, const Standing& row) {
  std::vector<double> delays;
  for (const ScoredPair& pair : results.pairs) {
    if (pair.results[row.entry].delay_ms != 0) delays.push_back(pair.results[row.entry].delay_ms);
  }
  if (delays.empty()) return {};
  const auto [least, most] = std::ranges::minmax(delays);
  return "A delay of " + fixed(least, 2) + (least < most ? " to " + fixed(most, 2) : "") +
         " ms was taken out of " + (row.entry == 0 ? "the noisy signal" : row.name) + " in " +
         counted(delays.size(), "pair") + ".";
}

/// Sentences that explain the tables, and say what was changed or skipped.
inline std::vector<std::string> notes_of(const Results& results) {
  std::vector<std::string> notes{
      "Means over " + counted(results.pairs.size(), "pair") + ", ranked by " +
          results.ranked_by.key + ". Higher is better, except for Itakura, cut and latency.",
      "Against baseline: the paired difference from " + results.baseline.name +
          ", with its 95% confidence interval.",
      results.like_for_like
          ? "Like for like: every row has the same scales, which were tuned for none."
          : "Not like for like: the rows differ in their scales, or share a network that was "
            "trained through one of them."};
  notes.insert(notes.end(), results.notes.begin(), results.notes.end());
  for (const Standing& row : results.ranking) {
    notes.push_back(delay_note(results, row));
    if (row.failed_pairs == 0) continue;
    notes.push_back(row.name + " was skipped on " + counted(row.failed_pairs, "pair") + ": " +
                    row.failure);
  }
  if (!results.failures.empty())
    notes.push_back(counted(results.failures.size(), "pair") + " could not be scored.");
  std::erase(notes, "");
  return notes;
}

}  // namespace clarica::detail
