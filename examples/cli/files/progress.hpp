#pragma once

#include <chrono>
#include <mutex>
#include <string>
#include <string_view>

#include "text.hpp"

namespace clarica::cli {

/// A line of progress on standard error, shown only on a terminal. Threads may share it.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress(Progress&&) = delete;
  Progress& operator=(const Progress&) = delete;
  Progress& operator=(Progress&&) = delete;
  ~Progress() { clear(); }

  /// Redraws the line, at most ten times a second. A negative `fraction` draws no bar.
  void show(double fraction, std::string_view text);

  /// Prints a line that stays, on a terminal or not.
  void message(std::string_view text);

  /// Erases the line.
  void clear();

 private:
  std::mutex mutex_;
  bool on_terminal_;
  bool drawn_ = false;
  std::chrono::steady_clock::time_point next_;
};

}  // namespace clarica::cli
