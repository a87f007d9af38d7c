#include "files/output_file.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <optional>

namespace clarica::cli {
namespace {

constexpr const char* already_exists = "already exists; use --force to replace it";

/// What a path leads to, through any links.
std::optional<struct stat> status_of(const fs::path& path, int standard_stream) {
  struct stat status{};
  const int result =
      is_standard_stream(path) ? fstat(standard_stream, &status) : stat(path.c_str(), &status);
  return result == 0 ? std::optional(status) : std::nullopt;
}

fs::path name_of(const fs::path& path) {
  return is_standard_stream(path) ? "standard output" : path;
}

/// A link is kept, and the file behind it replaced.
fs::path target_of(const fs::path& path) {
  std::error_code error;
  fs::path target = fs::weakly_canonical(fs::current_path() / path, error);
  if (error) throw FileError(path, "cannot write: " + error.message());
  return target;
}

bool is_taken(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

}  // namespace

void OutputRules::protect(const fs::path& input) {
  const auto status = status_of(input, STDIN_FILENO);
  if (status && S_ISREG(status->st_mode)) inputs_.emplace(status->st_dev, status->st_ino);
}

bool OutputRules::is_done(const fs::path& output) const {
  const auto status = status_of(output, -1);
  return status && S_ISREG(status->st_mode) && !inputs_.contains({status->st_dev, status->st_ino});
}

void OutputRules::check(const fs::path& output) const {
  const auto status = status_of(output, STDOUT_FILENO);
  if (status && inputs_.contains({status->st_dev, status->st_ino})) {
    throw FileError(name_of(output), "is an input, and an input is never overwritten");
  }
  if (is_standard_stream(output)) return;
  if (status && !S_ISREG(status->st_mode)) {
    throw FileError(output, "is not a regular file; name a file, or - for standard output");
  }
  if (!force_ && is_taken(output)) throw FileError(output, already_exists);
  if (access(target_of(output).parent_path().c_str(), W_OK) != 0) {
    throw FileError(output, "cannot write in its folder: " + system_message());
  }
}

OutputFile::OutputFile(const fs::path& path, const OutputRules& rules)
    : name_(name_of(path)), force_(rules.force()) {
  rules.check(path);
  if (!is_standard_stream(path)) {
    const fs::path target = target_of(path);
    partial_ = create_partial_file(target);
    if (!partial_) throw FileError(name_, "cannot write: " + system_message());
    if (const auto old = status_of(target, -1))
      fchmod(fileno(partial_->stream()), old->st_mode & 0777U);
  }
  file_ = Descriptor(dup(partial_ ? fileno(partial_->stream()) : STDOUT_FILENO));
  if (!file_.is_open()) throw FileError(name_, "cannot write: " + system_message());
}

bool OutputFile::write(std::string_view bytes) noexcept {
  if (error_ == 0 && !file_.write(bytes)) error_ = errno;
  return error_ == 0;
}

void OutputFile::check() const {
  if (error_ != 0) throw FileError(name_, "cannot write: " + system_message(error_));
}

void OutputFile::commit() {
  if (error_ == 0 && !file_.close()) error_ = errno;
  if (error_ == 0 && partial_) error_ = partial_->commit(force_).value();
  if (error_ == EEXIST) throw FileError(name_, already_exists);
  check();
}

void check_outputs(std::initializer_list<fs::path> outputs, const OutputRules& rules) {
  std::set<fs::path> targets;
  for (const fs::path& output : outputs) {
    if (output.empty()) continue;
    rules.check(output);
    if (!targets.insert(target_of(output)).second) {
      throw FileError(name_of(output), "is named for two outputs");
    }
  }
}

void write_file(const fs::path& path, std::string_view bytes, const OutputRules& rules) {
  OutputFile file(path, rules);
  file.write(bytes);
  file.commit();
}

}  // namespace clarica::cli
