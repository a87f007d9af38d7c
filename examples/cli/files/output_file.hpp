#pragma once

#include <sys/types.h>

#include <initializer_list>
#include <set>
#include <string_view>
#include <utility>

#include "files/descriptor.hpp"
#include "files/file_error.hpp"
#include "files/partial_files.hpp"

namespace clarica::cli {

/// Which files a command may write.
class OutputRules {
 public:
  /// With `force`, an existing file may be replaced unless it is an input.
  explicit OutputRules(bool force) : force_(force) {}

  /// Marks an input, under all its names. An empty or missing path is ignored.
  void protect(const fs::path& input);

  /// Call it before long work, to refuse early.
  /// \throws FileError if `output` is an input, may not be replaced, or has no writable folder.
  void check(const fs::path& output) const;

  /// Whether an earlier run could have written this: a regular file that is no input.
  [[nodiscard]] bool is_done(const fs::path& output) const;

  [[nodiscard]] bool force() const { return force_; }

 private:
  bool force_;
  std::set<std::pair<dev_t, ino_t>> inputs_;
};

/// A file that appears whole, on `commit`, or not at all. "-" is standard output.
class OutputFile {
 public:
  /// \throws FileError if the rules forbid the path, or its folder cannot be written.
  OutputFile(const fs::path& path, const OutputRules& rules);
  OutputFile(const OutputFile&) = delete;
  OutputFile(OutputFile&&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  OutputFile& operator=(OutputFile&&) = delete;
  ~OutputFile() = default;

  /// The name for messages.
  [[nodiscard]] const fs::path& name() const { return name_; }
  [[nodiscard]] const Descriptor& descriptor() const { return file_; }

  /// Where it lies until `commit`. Standard output has no such place.
  [[nodiscard]] const fs::path& partial_path() const { return partial_->path(); }

  /// Returns whether all writes so far succeeded. It does not throw, so C libraries may call it.
  bool write(std::string_view bytes) noexcept;

  /// \throws FileError if a write has failed.
  void check() const;

  /// Gives the file its name.
  /// \throws FileError if a write has failed, or the name has been taken meanwhile.
  void commit();

 private:
  fs::path name_;
  PartialFilePointer partial_{nullptr, nullptr};
  Descriptor file_;
  bool force_;
  int error_ = 0;
};

/// Checks each of a command's outputs as `OutputRules::check` does. Empty paths are ignored.
/// \throws FileError also if two of them are the same.
void check_outputs(std::initializer_list<fs::path> outputs, const OutputRules& rules);

/// Writes a model, an image or a report, whole or not at all.
/// \throws FileError if it cannot.
void write_file(const fs::path& path, std::string_view bytes, const OutputRules& rules);

}  // namespace clarica::cli
