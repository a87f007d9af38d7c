#pragma once

#include <cerrno>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <system_error>

namespace clarica::cli {

namespace fs = std::filesystem;

/// A fault in one file. Its message is the file's name, then the cause.
class FileError : public std::runtime_error {
 public:
  FileError(const fs::path& name, const std::string& cause)
      : std::runtime_error(name.string() + ": " + cause) {}
};

/// The system's words for an error number.
inline std::string system_message(int number = errno) {
  return std::generic_category().message(number);
}

/// Whether a path stands for standard input or output.
inline bool is_standard_stream(const fs::path& path) { return path == "-"; }

}  // namespace clarica::cli
