#include "files/input_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

#include "files/partial_files.hpp"

namespace clarica::cli {

InputFile::InputFile(const fs::path& path, fs::path name)
    : name_(std::move(name)),
      file_(is_standard_stream(path) ? dup(STDIN_FILENO)
                                     : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (!file_.is_open()) throw FileError(name_, "cannot read: " + system_message());
  if (isatty(file_.number()) != 0) throw FileError(name_, "is a terminal; pipe audio into it");
  if (file_.is_regular_file()) {
    start_ = lseek(file_.number(), 0, SEEK_CUR);
    size_ = file_.size() - start_;
  }
  errno = 0;
  const std::string magic = peek(0, 4);
  if (magic.empty())
    throw FileError(name_, errno == 0 ? "is empty" : "cannot read: " + system_message());
  if (is_stream() && magic != "RIFF" && magic != ".snd") spool();
  if (is_stream() && magic == "RIFF" && peek(8, 4) != "WAVE") spool();
}

void InputFile::spool() {
  const fs::path folder = fs::temp_directory_path();
  const PartialFilePointer partial = create_partial_file(folder / "input");
  Descriptor copy(partial ? dup(fileno(partial->stream())) : -1);
  if (partial) unlink(partial->path().c_str());
  std::vector<char> buffer(std::size_t{1} << 16U);
  std::int64_t size = 0;
  for (std::int64_t count = 1; count > 0; size += count) {
    count = copy.is_open() ? read(size, buffer) : -1;
    if (count < 0 || !copy.write({buffer.data(), static_cast<std::size_t>(count)})) {
      throw FileError(folder, "cannot hold a copy of the piped input: " + system_message());
    }
  }
  file_ = std::move(copy);
  size_ = size;
}

std::string InputFile::peek(std::int64_t offset, std::size_t count) {
  if (!is_stream()) {
    std::string bytes(std::min<std::size_t>(count, std::max<std::int64_t>(size() - offset, 0)),
                      '\0');
    bytes.resize(std::max<std::int64_t>(read(offset, bytes), 0));
    return bytes;
  }
  const std::size_t end = std::min<std::size_t>(offset + count, std::size_t{16} << 20U);
  if (const std::size_t held = head_.size(); held < end && passed_ == std::ssize(head_)) {
    head_.resize(end);
    head_.resize(held + file_.read(std::span(head_).subspan(held)));
    passed_ = std::ssize(head_);
  }
  return head_.substr(std::min<std::size_t>(offset, head_.size()), count);
}

std::int64_t InputFile::read(std::int64_t offset, std::span<char> buffer) noexcept {
  if (!is_stream()) return pread(file_.number(), buffer.data(), buffer.size(), start_ + offset);
  if (offset < std::ssize(head_)) {
    return static_cast<std::int64_t>(head_.copy(buffer.data(), buffer.size(), offset));
  }
  const ssize_t count = ::read(file_.number(), buffer.data(), buffer.size());
  passed_ += std::max<ssize_t>(count, 0);
  return count;
}

}  // namespace clarica::cli
