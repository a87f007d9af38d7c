#include <doctest/doctest.h>
#include <pthread.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <new>
#include <type_traits>
#include <vector>

#include "presets.hpp"

namespace {
// Volatile, since the compiler believes that malloc touches no variable of ours.
thread_local volatile int blocking_calls = 0;
}  // namespace

// The linker's --wrap sends each call here first.
// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses,
// readability-identifier-naming)
#define CLARICA_COUNT_CALLS(Result, name, parameters, arguments) \
  extern "C" Result __real_##name parameters;                    \
  extern "C" Result __wrap_##name parameters {                   \
    blocking_calls = blocking_calls + 1;                         \
    return __real_##name arguments;                              \
  }
CLARICA_COUNT_CALLS(void*, malloc, (std::size_t size), (size))
CLARICA_COUNT_CALLS(void*, calloc, (std::size_t count, std::size_t size), (count, size))
CLARICA_COUNT_CALLS(void*, realloc, (void* old, std::size_t size), (old, size))
CLARICA_COUNT_CALLS(void*, _Znwm, (std::size_t size), (size))
CLARICA_COUNT_CALLS(void*, _ZnwmSt11align_val_t, (std::size_t size, std::align_val_t to),
                    (size, to))
CLARICA_COUNT_CALLS(int, pthread_mutex_lock, (pthread_mutex_t * mutex), (mutex))
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses,
// readability-identifier-naming)

namespace clarica::test {
namespace {

template <class Action>
int blocking_calls_in(Action action) {
  const int before = blocking_calls;
  action();
  return blocking_calls - before;
}

}  // namespace

TEST_CASE("the counter sees Eigen, the standard containers and locks") {
  Eigen::MatrixXf matrix;
  std::vector<Lanes> lanes;
  std::mutex mutex;
  CHECK(blocking_calls_in([&] { matrix.setOnes(99, 99); }) == 1);
  CHECK(blocking_calls_in([&] { lanes.resize(99, Lanes(1)); }) == 1);
  CHECK(blocking_calls_in([&] { const std::scoped_lock lock(mutex); }) == 1);
  CHECK(matrix.sum() + lanes.back().sum() == 99 * 99 + 16);
}

TEST_CASE_TEMPLATE("the real-time members never allocate or lock", E, CLARICA_PRESETS,
                   Thresholding) {
  int rate = 16000;
  SUBCASE("at 16 kHz") {}
  SUBCASE("at 96 kHz") { rate = std::is_same_v<E, Hong2004> ? rate : 96000; }
  E enhancer({.sample_rate = rate, .channels = 2});
  Signal floats = joined({noisy_speech(3), Signal(2000)});
  std::vector<std::int16_t> integers(2000, 5);
  std::array planar{noisy_speech(0.1F), noisy_speech(0.1F)};
  CHECK(blocking_calls_in([&] {
          enhancer.process(floats, floats);
          enhancer.set_max_attenuation_db(3);
          enhancer.process(integers, integers);
          enhancer.reset();
          enhancer.process_planar(planar, planar);
        }) == 0);
  static_assert(noexcept(enhancer.process(View(), std::span<float>())));
}

}  // namespace clarica::test
