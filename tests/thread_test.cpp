#include <doctest/doctest.h>

#include <array>
#include <cstddef>
#include <thread>
#include <vector>

#include "clarica/clarica.hpp"
#include "signals.hpp"

namespace clarica::test {

TEST_CASE("enhancers on several threads share one model, from its first use") {
  const Signal noisy = noisy_speech(0.5F);
  const auto run = [&](std::size_t i) {
    return Enhancer<>({.sample_rate = i % 2 == 0 ? 16000 : 48000}).enhance(noisy);
  };
  std::array<Signal, 6> results;
  std::vector<std::thread> threads;
  threads.reserve(results.size());
  for (std::size_t i = 0; i < results.size(); ++i) {
    threads.emplace_back([&, i] { results[i] = run(i); });
  }
  for (std::thread& thread : threads) thread.join();
  for (std::size_t i = 0; i < results.size(); ++i) CHECK(results[i] == run(i));
}

}  // namespace clarica::test
