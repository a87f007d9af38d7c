#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

namespace clarica::detail {

/// SplitMix64 (Steele, Lea and Flood 2014). The distributions of <random> differ between standard
/// libraries, and a seed should mean the same everywhere.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) { state_ = bits(); }

  std::uint64_t bits() {
    std::uint64_t z = state_ += 0x9e37'79b9'7f4a'7c15U;
    z = (z ^ (z >> 30U)) * 0xbf58'476d'1ce4'e5b9U;
    z = (z ^ (z >> 27U)) * 0x94d0'49bb'1331'11ebU;
    return z ^ (z >> 31U);
  }

  /// From 0 to count - 1.
  std::int64_t below(std::int64_t count) {
    return static_cast<std::int64_t>(bits() % static_cast<std::uint64_t>(count));
  }

  float uniform(float low = 0, float high = 1) {
    return low + (high - low) * static_cast<float>(bits() >> 40U) * 0x1p-24F;
  }

  float log_uniform(float low, float high) { return low * std::pow(high / low, uniform()); }

  bool chance(float probability) { return uniform() < probability; }

  float normal() {
    const float radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi_v<float> * uniform());
  }

 private:
  std::uint64_t state_;
};

}  // namespace clarica::detail
