#pragma once

#include <clarica/evaluation/results.hpp>
#include <cstddef>
#include <string>
#include <vector>

namespace clarica::cli {

inline constexpr std::size_t example_seconds = 6;

/// The start of a pair, to look at and listen to.
struct Example {
  struct Clip {
    std::string system;
    std::vector<float> samples;
    bool is_input;
  };

  std::string label;
  int sample_rate = 0;
  std::vector<Clip> clips;  ///< In the order of the ranking, and then the clean speech.
};

/// One page that needs no other file. `command` is the line that made it.
std::string html_report(const Results& results, const std::vector<Example>& examples,
                        const std::string& command);

}  // namespace clarica::cli
