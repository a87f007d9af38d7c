#include "files/partial_files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <thread>

namespace clarica::cli {
namespace {

constexpr std::string_view prefix = ".clarica-partial-";

struct Registry {
  std::mutex mutex;
  std::set<fs::path> paths;
  unsigned long created = 0;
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

std::pair<Descriptor, fs::path> create_partial_file(const fs::path& folder) {
  const std::scoped_lock lock(registry().mutex);
  while (true) {
    const fs::path path = folder / (std::string(prefix) + std::to_string(getpid()) + "-" +
                                    std::to_string(++registry().created));
    Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (file.is_open()) return {std::move(file), *registry().paths.insert(path).first};
    if (errno != EEXIST) return {Descriptor(), fs::path()};
  }
}

void remove_partial_file(const fs::path& path) {
  unlink(path.c_str());
  const std::scoped_lock lock(registry().mutex);
  registry().paths.erase(path);
}

bool is_partial_file(const fs::path& path) { return path.filename().string().starts_with(prefix); }

}  // namespace clarica::cli
