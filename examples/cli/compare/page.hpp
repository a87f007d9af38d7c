#pragma once

#include <string>
#include <vector>

#include "compare/results.hpp"

namespace clarica::cli {

/// One HTML page that needs no other file and runs no script.
std::string html_report(const Results& results, const std::vector<Example>& examples);

}  // namespace clarica::cli
