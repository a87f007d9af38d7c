#pragma once

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace clarica::speed {

inline constexpr double stream_seconds = 6;

template <class Body>
void add(const std::string& name, Body body) {
  benchmark::RegisterBenchmark(name.c_str(), body)->Unit(benchmark::kMicrosecond);
}

inline std::string stream_name(const std::string& name, int rate, int block) {
  return "stream/" + name + "/" + std::to_string(rate) + "/" + std::to_string(block);
}

/// Reports speed as a multiple of real time, for this much audio in each iteration.
inline void count_seconds(benchmark::State& state, double seconds) {
  state.counters["real_time_factor"] = {seconds, benchmark::Counter::kIsIterationInvariantRate};
}

/// Times `process(in, out)` over the whole signal, a block at a time.
template <class T, class Process>
void time_blocks(benchmark::State& state, const std::vector<T>& signal, std::size_t block,
                 Process process) {
  std::vector<T> out(block);
  while (state.KeepRunning()) {
    for (std::size_t first = 0; first < signal.size(); first += block) {
      const auto in = std::span(signal).subspan(first, std::min(block, signal.size() - first));
      process(in, std::span(out).first(in.size()));
      benchmark::DoNotOptimize(out.data());
    }
  }
  count_seconds(state, stream_seconds);
}

}  // namespace clarica::speed
