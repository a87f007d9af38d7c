#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "files/descriptor.hpp"
#include "files/file_error.hpp"

namespace clarica::cli {

/// The bytes of a file, or of "-". WAV and AU from a pipe stay a stream. Other formats need to
/// seek, so from a pipe they are first copied to a nameless temporary file.
class InputFile {
 public:
  /// \throws FileError if it is missing, unreadable, empty or a terminal.
  explicit InputFile(const fs::path& path)
      : InputFile(path, is_standard_stream(path) ? "standard input" : path) {}

  /// The same under another name.
  InputFile(const fs::path& path, fs::path name);

  /// The name for messages.
  [[nodiscard]] const fs::path& name() const { return name_; }

  /// Whether it can be read only once.
  [[nodiscard]] bool is_stream() const { return !size_.has_value(); }

  /// Of a stream, what has been read so far.
  [[nodiscard]] std::int64_t size() const { return size_.value_or(passed_); }

  /// Some bytes, which stay to be read; fewer at the end. A stream shows only its first 16 MiB.
  std::string peek(std::int64_t offset, std::size_t count);

  /// Reads what is there, and returns its size: 0 at the end, and -1 on an error. Past what was
  /// peeked at, a stream must be read in order.
  std::int64_t read(std::int64_t offset, std::span<char> buffer) noexcept;

 private:
  void spool();

  fs::path name_;
  Descriptor file_;
  std::int64_t start_ = 0;  // Standard input may be part of the way into a file.
  std::optional<std::int64_t> size_;
  std::string head_;
  std::int64_t passed_ = 0;
};

}  // namespace clarica::cli
