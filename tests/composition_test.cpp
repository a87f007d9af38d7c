#include <doctest/doctest.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <vector>

#include "clarica/clarica.hpp"
#include "signals.hpp"

// What the pipeline promises to a policy of the user's own.

namespace clarica::test {

TEST_CASE("a policy that returns NaN is never heard") {
  struct Broken {
    static Lanes penalty(const Lanes& m, const Scale& /*scale*/) { return m; }
    static Lanes variance(const Lanes& m, const Scale& /*scale*/) { return (-m).sqrt(); }
  };
  const Signal noise = white_noise(3000, 1);
  CHECK(agreement_db(noise, Enhancer<Broken>({.sample_rate = 16000}).enhance(noise)) > 15);
}

TEST_CASE("a policy may keep Setup::analyse, and a copy of the enhancer gets its own") {
  /// Takes the noise from its own analysis of each frame, which must equal the pipeline's.
  struct Keeper {
    explicit Keeper(const Setup& setup) : analyse(setup.analyse) {}
    void update(const Frame& frame, Values variance) const {
      analyse({frame.samples.data(), variance.size()}, variance);
      CHECK((variance - frame.coefficients.col(0)).tail(300).abs().maxCoeff() < 0.01F);
      variance = frame.energy;
    }
    static void reset() {}
    std::function<void(ConstValues, Values)> analyse;
  };
  using E = Enhancer<Ggm, ApproximateMap, FastIca, TrackedScales, Keeper>;
  auto original = std::make_unique<E>(Options{.sample_rate = 16000});
  E copy = *original;
  original = nullptr;
  const Signal noise = white_noise(1600, 0.1F);
  CHECK(ratio_db(noise, copy.enhance(noise)) > 10);
}

namespace {

/// Claims to know the speech: the coefficients of `Delay` frames ago are the prior's mean.
template <Index Delay>
class EchoScales {
 public:
  explicit EchoScales(const Setup& setup)
      : seen_(Delay + 1, Eigen::ArrayXf::Zero(setup.layout.size)) {}

  void update(const Frame& frame, ConstValues noise_variance, Values deviation, Values exponent) {
    std::rotate(seen_.begin(), seen_.begin() + 1, seen_.end());
    seen_.back() = frame.coefficients.col(0);
    deviation = 1e-6F * noise_variance.sqrt();
    exponent = 2;
  }

  static Index look_ahead() { return Delay; }
  [[nodiscard]] ConstValues mean() const { return {seen_[0].data(), seen_[0].size()}; }
  static void reset() {}

 private:
  std::vector<Eigen::ArrayXf> seen_;
};

struct IgnoresItsSettings {
  struct Settings {
    float degrees = 3;
  };
  static Lanes penalty(const Lanes& m, const Scale& /*scale*/) { return m; }
  static Lanes variance(const Lanes& m, const Scale& /*scale*/) { return m; }
};

}  // namespace

TEST_CASE("scales with look-ahead and a mean answer for the right frame, across mutes too") {
  Signal input = joined({tone(3200, 0.1F, 1), Signal(480), tone(1600, 0.25F, 1), Signal(3000)});
  input = joined({input, tone(800, 0.05F, 1)});
  Enhancer<Ggm, ApproximateMap, FastIca, EchoScales<3>> enhancer({.sample_rate = 16000});
  CHECK(enhancer.latency() == 319 + 3 * 160);
  CHECK(agreement_db(input, enhancer.enhance(input)) > 40);
}

static_assert(!PriorPolicy<IgnoresItsSettings>);
static_assert(!PriorPolicy<ApproximateMap> && !EstimatorPolicy<Ggm> && !TrainerPolicy<Ggm>);
static_assert(!ScalesPolicy<TrackedNoise> && !NoisePolicy<TrackedScales> && !BasisPolicy<FastIca>);

}  // namespace clarica::test
