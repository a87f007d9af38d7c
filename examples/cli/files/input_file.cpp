#include "files/input_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <string>
#include <thread>
#include <vector>

#include "files/partial_files.hpp"

namespace clarica::cli {
namespace {

/// Writes `head`, then passes on whatever arrives, as soon as it does.
bool copy(const std::string& head, const Descriptor& from, const Descriptor& to) {
  std::vector<char> buffer(std::size_t{1} << 16U);
  for (std::string_view bytes = head; !bytes.empty();) {
    if (!to.write(bytes)) return false;
    const ssize_t count = read(from.number(), buffer.data(), buffer.size());
    if (count < 0) return false;
    bytes = {buffer.data(), static_cast<std::size_t>(count)};
  }
  return true;
}

/// A pipe cannot take back the bytes that were looked at, so a new pipe repeats them.
Descriptor relay(std::string head, Descriptor source) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) return Descriptor();
  std::thread(copy, std::move(head), std::move(source), Descriptor(ends[1])).detach();
  return Descriptor(ends[0]);
}

Descriptor spool(const std::string& head, const Descriptor& source) {
  const fs::path folder = fs::temp_directory_path();
  const PartialFilePointer partial = create_partial_file(folder / "input");
  Descriptor file(partial ? dup(fileno(partial->stream())) : -1);
  if (partial) unlink(partial->path().c_str());
  if (!file.is_open() || !copy(head, source, file)) {
    throw FileError(folder, "cannot hold a copy of the piped input: " + system_message());
  }
  lseek(file.number(), 0, SEEK_SET);
  return file;
}

}  // namespace

fs::path input_name(const fs::path& path) {
  return is_standard_stream(path) ? "standard input" : path;
}

Descriptor open_input(const fs::path& path) {
  const fs::path name = input_name(path);
  Descriptor file(is_standard_stream(path) ? dup(STDIN_FILENO)
                                           : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.is_open()) throw FileError(name, "cannot read: " + system_message());
  if (isatty(file.number()) != 0) throw FileError(name, "is a terminal; pipe audio into it");

  std::string head(4, '\0');
  errno = 0;
  head.resize(file.read(head));
  if (head.empty()) {
    throw FileError(name, errno == 0 ? "is empty" : "cannot read: " + system_message());
  }
  if (file.is_regular_file()) {
    lseek(file.number(), -static_cast<off_t>(head.size()), SEEK_CUR);
    return file;
  }
  const bool streams = head == "RIFF" || head == "RIFX" || head == ".snd";
  return streams ? relay(head, std::move(file)) : spool(head, file);
}

}  // namespace clarica::cli
