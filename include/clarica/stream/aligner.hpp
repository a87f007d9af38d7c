#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace clarica::detail {

/// Takes the delay out of a stream: drops its start, and draws out its end with zeros.
/// `process(samples)` works in place.
template <class T>
class Aligner {
 public:
  /// The delay counts the samples of all channels.
  explicit Aligner(std::size_t delay) : tail_(delay), to_drop_(delay) {}

  /// Processes a block, and returns the part of it that belongs to the output.
  template <class Process>
  std::span<T> next(std::span<T> block, Process process) {
    process(block);
    const std::size_t dropped = std::min(to_drop_, block.size());
    to_drop_ -= dropped;
    return block.subspan(dropped);
  }

  /// The rest of the output.
  template <class Process>
  std::span<T> finish(Process process) {
    return next(tail_, process);
  }

 private:
  std::vector<T> tail_;
  std::size_t to_drop_;
};

}  // namespace clarica::detail
