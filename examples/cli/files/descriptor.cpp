#include "files/descriptor.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace clarica::cli {

bool Descriptor::is_regular_file() const {
  struct stat status{};
  return fstat(number_, &status) == 0 && S_ISREG(status.st_mode);
}

off_t Descriptor::size() const {
  struct stat status{};
  return fstat(number_, &status) == 0 ? status.st_size : 0;
}

std::size_t Descriptor::read(std::span<char> buffer) const {
  std::size_t done = 0;
  while (done < buffer.size()) {
    const ssize_t count = ::read(number_, &buffer[done], buffer.size() - done);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) break;
    done += static_cast<std::size_t>(count);
  }
  return done;
}

bool Descriptor::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::write(number_, bytes.data(), bytes.size());
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return false;
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

bool Descriptor::close() { return !is_open() || ::close(std::exchange(number_, -1)) == 0; }

}  // namespace clarica::cli
