#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "cauchy.hpp"
#include "clarica/clarica.hpp"
#include "signals.hpp"

namespace clarica::test {
namespace {

double ggm_penalty(double m, double sigma, double q) {
  return std::pow(std::tgamma(3 / q) / std::tgamma(1 / q), q / 2) * std::pow(m / sigma, q);
}

Lanes random_lanes(detail::Random& random, float low, float high) {
  return Lanes::Array::NullaryExpr([&] { return random.log_uniform(low, high); });
}

/// Checks that `shrink` costs no more than the best of a fine grid.
template <class Prior, class Penalty>
void check_against_grid(float q, Penalty penalty) {
  detail::Random random(3);
  for (int trial = 0; trial < 8; ++trial) {
    const Lanes m = random_lanes(random, 0.1F, 10);
    const Lanes noise = random_lanes(random, 0.05F, 5);
    const Scale scale{random_lanes(random, 0.1F, 10), Lanes(q)};
    const Lanes found = shrink(Prior{}, m, noise, scale);
    for (Index i = 0; i < lane_count; ++i) {
      const auto cost = [&](double s) {
        return (m[i] - s) * (m[i] - s) / (2 * noise[i]) + penalty(s, scale.deviation[i]);
      };
      double least = std::numeric_limits<double>::max();
      for (int step = 0; step <= 1000; ++step) least = std::min(least, cost(m[i] * step / 1000.0));
      CHECK(cost(found[i]) <= least * (1 + 1e-4) + 1e-6);
    }
  }
}

/// Unit-variance samples of a generalised Gaussian, by rejection.
Eigen::ArrayXf ggm_samples(double q, Index count) {
  detail::Random random(5);
  const float reach = q < 1 ? 25 : 10;
  Eigen::ArrayXf samples(count);
  for (float& x : samples) {
    do {
      x = random.uniform(-reach, reach);
    } while (!random.chance(static_cast<float>(std::exp(-ggm_penalty(std::abs(x), 1, q)))));
  }
  return samples;
}

}  // namespace

TEST_CASE("the GGM's penalty equals its definition, and its variance matches the slope") {
  for (const float q : {0.25F, 0.5F, 1.0F, 1.7F, 2.0F, 3.5F, 8.0F}) {
    CAPTURE(q);
    const Scale scale{Lanes(0.7F), Lanes(q)};
    const Lanes m = Lanes::Array::LinSpaced(0.1F, 3);
    for (Index i = 0; i < lane_count; ++i) {
      const double slope =
          (ggm_penalty(m[i] + 1e-6, 0.7, q) - ggm_penalty(m[i] - 1e-6, 0.7, q)) / 2e-6;
      CHECK(Ggm::penalty(m, scale)[i] / ggm_penalty(m[i], 0.7, q) ==
            doctest::Approx(1).epsilon(1e-4));
      CHECK(Ggm::variance(m, scale)[i] * slope / m[i] == doctest::Approx(1).epsilon(1e-4));
    }
  }
}

TEST_CASE("shrinkage matches a grid search") {
  for (const float q : {0.25F, 0.4F, 0.67F, 0.95F, 1.0F, 1.05F, 1.5F, 2.0F, 3.5F, 8.0F}) {
    CAPTURE(q);
    check_against_grid<Ggm>(q, [&](double s, double sigma) { return ggm_penalty(s, sigma, q); });
  }
  check_against_grid<Laplacian>(1, [](double s, double sigma) { return ggm_penalty(s, sigma, 1); });
  check_against_grid<Cauchy>(
      1, [](double s, double sigma) { return std::log1p(s * s / (sigma * sigma)); });
}

TEST_CASE("Kong's four exponents are recovered from samples") {
  for (const double q : {2.0 / 3, 4.0 / 3, 2.0, 3.5}) {
    const ComponentStatistics fit = fit_component(5 * ggm_samples(q, 20000));
    CHECK(fit.exponent / q == doctest::Approx(1).epsilon(0.025));
    CHECK(fit.rms == doctest::Approx(5).epsilon(0.03));
  }
}

TEST_CASE("the Laplacian's lambda is the mean magnitude (eq. 19)") {
  const Eigen::ArrayXf samples = Eigen::Array4f(1, -3, 0, 8);
  const Scale scale{Lanes(Laplacian::deviation(fit_component(samples))), Lanes(1)};
  CHECK(Laplacian::penalty(Lanes(3), scale)[0] == doctest::Approx(1));
}

}  // namespace clarica::test
