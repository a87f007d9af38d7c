#pragma once

#include <string>
#include <vector>

#include "compare/results.hpp"

namespace clarica::cli {

/// The ranking as cells of text, headings first. Systems that scored on no pair are left out.
std::vector<std::vector<std::string>> ranking_cells(const Results& results);

/// Sentences that explain the ranking, and say what was skipped.
std::vector<std::string> ranking_notes(const Results& results);

/// Both of those, for a terminal.
std::string text_report(const Results& results);

/// A line for each pair and system.
std::string csv_report(const Results& results);

/// The ranking and every score.
std::string json_report(const Results& results);

}  // namespace clarica::cli
