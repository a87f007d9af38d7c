#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <future>
#include <thread>
#include <vector>

namespace clarica::detail {

/// `threads`, or one for each core if that is 0.
inline std::size_t thread_count(int threads) {
  return threads > 0 ? threads : std::max(std::thread::hardware_concurrency(), 1U);
}

/// Calls `task(index, thread)` for each index under `count`, in order of starting, on up to
/// `threads` threads that are numbered from 0. What a task throws is thrown here, once all are
/// done.
template <class Task>
void parallel_for(std::size_t count, std::size_t threads, Task task) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&](std::size_t thread) {
    for (std::size_t i = next++; i < count; i = next++) task(i, thread);
  };
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < std::min(threads, count)) {
    helpers.push_back(std::async(std::launch::async, work, helpers.size() + 1));
  }
  work(0);
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace clarica::detail
