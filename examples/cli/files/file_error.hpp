#pragma once

#include <cctype>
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

/// A path's extension in lower case, without the dot.
inline std::string extension_of(const fs::path& path) {
  std::string text = path.extension().string().erase(0, 1);
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

/// Whether a path stands for standard input or output.
inline bool is_standard_stream(const fs::path& path) { return path == "-"; }

}  // namespace clarica::cli
