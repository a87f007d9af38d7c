#pragma once

#include <CLI/CLI.hpp>
#include <filesystem>
#include <span>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace clarica::cli {

/// Accepts one of some names.
inline CLI::Validator one_of(std::span<const std::string_view> names) {
  return CLI::IsMember(std::vector<std::string>(names.begin(), names.end()));
}

/// Accepts a number from `low` to `high`. CLI::Range would let NaN through.
inline CLI::Validator number_in(int low, int high) {
  const std::string range = "from " + std::to_string(low) + " to " + std::to_string(high);
  return {[=](const std::string& text) {
            std::istringstream stream(text);
            double value = 0;
            const bool valid = stream >> value && stream.eof() && value >= low && value <= high;
            return valid ? std::string() : "must be a number " + range + ", not " + text;
          },
          ""};
}

/// Refuses an empty name, which is most often an unset shell variable.
inline CLI::Validator not_empty() {
  return {[](const std::string& text) { return text.empty() ? "the name is empty" : ""; }, ""};
}

/// Adds an option or a positional argument that names a file or a folder.
inline CLI::Option* add_path(CLI::App& command, const std::string& name,
                             std::filesystem::path& path, const std::string& description) {
  const auto store = [&path](const std::string& text) { path = text; };
  return command.add_option_function<std::string>(name, store, description)
      ->type_name("FILE")
      ->check(not_empty());
}

/// An option that takes any number of paths.
inline CLI::Option* add_paths(CLI::App& command, const std::string& name,
                              std::vector<std::filesystem::path>& paths,
                              const std::string& description) {
  const auto store = [&paths](const std::vector<std::string>& names) {
    paths.assign(names.begin(), names.end());
  };
  return command.add_option_function<std::vector<std::string>>(name, store, description)
      ->type_name("PATH")
      ->check(not_empty());
}

}  // namespace clarica::cli
