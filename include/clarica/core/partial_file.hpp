#pragma once

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#ifdef _WIN32
#include <io.h>
#include <process.h>
#else
#include <unistd.h>
#endif

namespace clarica::detail {

inline std::error_code last_error() { return {errno, std::generic_category()}; }

/// A file under a hidden name beside its target. It takes the target's name on `commit`, and is
/// otherwise removed, so the target is always whole.
class PartialFile {
 public:
  static constexpr std::string_view prefix = ".clarica-partial-";

  /// On failure `stream()` is null, and `errno` has the cause.
  explicit PartialFile(std::filesystem::path target) : target_(std::move(target)) {
    static std::atomic<unsigned long> created = 0;
    std::filesystem::path path;
    do {
      path = target_.parent_path() /
             (std::string(prefix) + std::to_string(getpid()) + "-" + std::to_string(++created));
      stream_ = std::fopen(path.string().c_str(), "w+bx");
    } while (stream_ == nullptr && errno == EEXIST);
    if (stream_ != nullptr) path_ = std::move(path);
  }

  PartialFile(const PartialFile&) = delete;
  PartialFile& operator=(const PartialFile&) = delete;

  ~PartialFile() {
    if (stream_ != nullptr) static_cast<void>(std::fclose(stream_));
    std::error_code ignored;
    if (!path_.empty()) std::filesystem::remove(path_, ignored);
  }

  [[nodiscard]] std::FILE* stream() const { return stream_; }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Without `replace`, a target that exists is an error.
  std::error_code commit(bool replace) {
    namespace fs = std::filesystem;
    std::error_code cause;
    const auto is_taken = [&] { return fs::exists(fs::symlink_status(target_, cause)); };
    // An old file is given up only once the new one is on the disk.
    if (std::fflush(stream_) != 0 || (is_taken() && !sync())) return last_error();
    if (std::fclose(std::exchange(stream_, nullptr)) != 0) return last_error();
    if (!replace) {
      // Unlike renaming, linking never replaces; but some file systems have no links.
      fs::create_hard_link(path_, target_, cause);
      if (!cause) return {};
      if (is_taken()) return std::make_error_code(std::errc::file_exists);
    }
    fs::rename(path_, target_, cause);
    return cause;
  }

 private:
  [[nodiscard]] bool sync() const {
#ifdef _WIN32
    return _commit(_fileno(stream_)) == 0;
#else
    return fsync(fileno(stream_)) == 0;
#endif
  }

  std::filesystem::path target_;
  std::filesystem::path path_;
  std::FILE* stream_ = nullptr;
};

}  // namespace clarica::detail
