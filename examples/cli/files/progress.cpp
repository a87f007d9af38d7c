#include "files/progress.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <utility>

namespace clarica::cli {
namespace {

constexpr const char* erase_line = "\r\033[K";

std::string bar(double fraction) {
  constexpr std::size_t width = 20;
  const auto percent = static_cast<std::size_t>(100 * std::min(fraction, 1.0));
  const std::size_t filled = percent * width / 100;
  return std::string("[").append(filled, '#') + std::string(width - filled, '-') + "] " +
         std::to_string(percent) + "% ";
}

/// A line that wrapped could not be erased.
std::string fitted(std::string line) {
  winsize window{};
  const bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
  std::size_t end = std::min<std::size_t>(line.size(), known ? window.ws_col - 1 : 79);
  while (end > 0 && (static_cast<unsigned char>(line[end]) & 0xC0U) == 0x80U) --end;  // UTF-8
  line.resize(end);
  return line;
}

}  // namespace

Progress::Progress() : on_terminal_(isatty(STDERR_FILENO) != 0) {}

void Progress::show(double fraction, std::string_view text) {
  if (!on_terminal_) return;
  const std::scoped_lock lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  if (now < next_) return;
  next_ = now + std::chrono::milliseconds(100);
  std::cerr << erase_line + fitted((fraction >= 0 ? bar(fraction) : "") + printable(text));
  drawn_ = true;
}

void Progress::message(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  std::cerr << (std::exchange(drawn_, false) ? erase_line : "") + printable(text) + "\n";
}

void Progress::clear() {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(drawn_, false)) std::cerr << erase_line;
}

}  // namespace clarica::cli
