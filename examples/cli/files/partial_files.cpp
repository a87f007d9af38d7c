#include "files/partial_files.hpp"

#include <unistd.h>

#include <csignal>
#include <mutex>
#include <set>
#include <string>
#include <thread>

namespace clarica::cli {
namespace {

struct Registry {
  std::mutex mutex;
  std::set<fs::path> paths;
};

/// Never destroyed, since a signal may arrive while the program exits.
Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

void end_on_signal(sigset_t signals) {
  int number = 0;
  if (sigwait(&signals, &number) != 0) return;
  // Held to the end, so that no other thread starts a new file.
  const std::scoped_lock lock(registry().mutex);
  for (const fs::path& path : registry().paths) unlink(path.c_str());
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  static_cast<void>(std::raise(number));
}

}  // namespace

void remove_partial_files_on_signals() {
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction inherited{};
    sigaction(number, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaddset(&signals, number);  // Respects nohup.
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread(end_on_signal, signals).detach();
}

PartialFilePointer create_partial_file(const fs::path& target) {
  const auto destroy = [](detail::PartialFile* file) {
    const std::scoped_lock lock(registry().mutex);
    registry().paths.erase(file->path());
    delete file;
  };
  const std::scoped_lock lock(registry().mutex);
  auto file = std::make_unique<detail::PartialFile>(target);
  if (file->stream() == nullptr) return {nullptr, destroy};
  registry().paths.insert(file->path());
  return {file.release(), destroy};
}

bool is_partial_file(const fs::path& path) {
  return path.filename().string().starts_with(detail::PartialFile::prefix);
}

}  // namespace clarica::cli
