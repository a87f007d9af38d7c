#include <doctest/doctest.h>

#include <cmath>
#include <numbers>
#include <vector>

#include "clarica/clarica.hpp"
#include "signals.hpp"

namespace clarica::test {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

/// Random problems under correlated noise, both as a Batch and as plain matrices.
class Problems {
 public:
  Problems(Index size, Index blocks, Index frames, float q, bool pooled = false)
      : layout_{16000, size * blocks, size * blocks, size},
        frames_(frames),
        correlation_(size, size * blocks) {
    detail::Random random(size + frames);
    const auto draw = [&](auto value) {
      return Eigen::ArrayXf::NullaryExpr(frames * kit::padded(layout_.size), value).eval();
    };
    observed_ = draw([&] { return 3 * random.normal(); });
    magnitude_ = pooled ? draw([&] { return random.log_uniform(1, 4); }) : observed_.abs().eval();
    noise_ = draw([&] { return random.log_uniform(0.2F, 5); });
    deviation_ = draw([&] { return random.log_uniform(0.5F, 5); });
    exponent_ = draw([&] { return q; });
    speech_ = observed_;
    for (Index block = 0; block < blocks; ++block) {
      MatrixXd root = MatrixXd::NullaryExpr(size, 2 * size, [&] { return random.normal(); });
      root.col(0) *= std::sqrt(static_cast<double>(size));
      root.rowwise().normalize();
      correlation_.middleCols(block * size, size) = (root * root.transpose()).cast<float>();
    }
  }

  void remove_correlation() {
    correlation_ = Eigen::MatrixXf::Identity(size(), size()).replicate(1, layout_.blocks());
  }

  template <class Estimator, class Prior>
  void solve(kit::SettingsOf<Estimator> settings = {}, bool full = true) {
    const Setup setup{layout_, built_in_model(), full, {}, {}, {}};
    kit::make_policy<Estimator>(setup, settings)
        .estimate(Prior{}, {layout_, frames_, observed_.data(), magnitude_.data(), noise_.data(),
                            deviation_.data(), exponent_.data(), full ? &correlation_ : nullptr,
                            speech_.data()});
  }

  [[nodiscard]] Index count() const { return frames_ * layout_.blocks(); }
  [[nodiscard]] Index size() const { return layout_.block_size; }
  [[nodiscard]] VectorXd y(Index p) const { return part(observed_, p); }
  [[nodiscard]] VectorXd s(Index p) const { return part(speech_, p); }
  [[nodiscard]] VectorXd lambda(Index p) const { return part(deviation_, p) / std::numbers::sqrt2; }

  [[nodiscard]] MatrixXd r(Index p) const {
    const VectorXd d = part(noise_, p).cwiseSqrt();
    const MatrixXd c =
        correlation_.middleCols(p % layout_.blocks() * size(), size()).cast<double>();
    return c.cwiseProduct(d * d.transpose());
  }

  /// Hong's eq. 11, with a generalised Gaussian's penalty.
  [[nodiscard]] double objective(Index p, const VectorXd& s) const {
    const double q = exponent_[0];
    const VectorXd noise = y(p) - s;
    return noise.dot(r(p).inverse() * noise) / 2 +
           kit::ggm_rate(q) * s.cwiseQuotient(part(deviation_, p)).array().abs().pow(q).sum();
  }

 private:
  [[nodiscard]] VectorXd part(const Eigen::ArrayXf& values, Index p) const {
    const Index first =
        p / layout_.blocks() * kit::padded(layout_.size) + p % layout_.blocks() * size();
    return values.segment(first, size()).cast<double>();
  }

  Layout layout_;
  Index frames_;
  Eigen::MatrixXf correlation_;
  Eigen::ArrayXf observed_, magnitude_, noise_, deviation_, exponent_, speech_;
};

constexpr IterativeThresholding::Settings exact{.tolerance = 1e-6F, .max_iterations = 2000};

/// The optimum of eq. 11, from the stationary point of every pattern of signs and zeros.
VectorXd search_all_signs(const Problems& problems, Index p) {
  const Index n = problems.size();
  const MatrixXd precision = problems.r(p).inverse();
  VectorXd best = VectorXd::Zero(n);
  for (int pattern = 0; pattern < std::pow(3, n); ++pattern) {
    MatrixXd system = precision;
    VectorXd target = precision * problems.y(p);
    for (int i = 0, rest = pattern; i < n; ++i, rest /= 3) {
      const int sign = rest % 3 - 1;
      target[i] = sign == 0 ? 0 : target[i] - sign / problems.lambda(p)[i];
      if (sign == 0) system.row(i) = VectorXd::Unit(n, i);
    }
    const VectorXd s = system.inverse() * target;
    if (problems.objective(p, s) < problems.objective(p, best)) best = s;
  }
  return best;
}

}  // namespace

TEST_CASE("approximate MAP equals Hong's eq. 15 written literally") {
  for (Problems problems : {Problems(50, 1, 7, 1), Problems(16, 20, 1, 1), Problems(3, 2, 9, 1)}) {
    for (const bool full : {true, false}) {
      if (!full) problems.remove_correlation();
      problems.solve<ApproximateMap, Laplacian>({}, full);
      for (Index p = 0; p < problems.count(); ++p) {
        const VectorXd y = problems.y(p);
        const VectorXd d = problems.lambda(p).cwiseProduct(y.cwiseAbs()).cwiseInverse();
        const MatrixXd system =
            problems.r(p) * d.asDiagonal() + MatrixXd::Identity(y.size(), y.size());
        CHECK((system.inverse() * y - problems.s(p)).norm() < 1e-5 * y.norm());
      }
    }
  }
}

TEST_CASE("iterative thresholding meets the optimality conditions of eq. 11") {
  for (Problems problems : {Problems(50, 1, 5, 1), Problems(16, 20, 1, 1)}) {
    problems.solve<IterativeThresholding, Laplacian>(exact);
    int zeros = 0;
    for (Index p = 0; p < problems.count(); ++p) {
      const VectorXd s = problems.s(p);
      const VectorXd pull =
          (problems.r(p).inverse() * (problems.y(p) - s)).cwiseProduct(problems.lambda(p));
      for (Index i = 0; i < s.size(); ++i) {
        zeros += s[i] == 0 ? 1 : 0;
        CHECK((s[i] == 0 ? std::abs(pull[i]) - 1 : std::abs(pull[i] - std::copysign(1, s[i]))) <
              2e-3);
      }
    }
    CHECK(zeros > 10);
  }
}

TEST_CASE("iterative thresholding matches a search over all signs") {
  Problems problems(5, 1, 8, 1);
  problems.solve<IterativeThresholding, Ggm>(exact);
  for (Index p = 0; p < problems.count(); ++p) {
    CHECK((search_all_signs(problems, p) - problems.s(p)).norm() < 2e-3 * problems.y(p).norm());
  }
}

TEST_CASE("for q < 1, each sweep descends from ML shrinkage") {
  Problems problems(12, 1, 16, 0.5F);
  const auto objectives = [&] {
    return VectorXd::NullaryExpr(16, [&](Index p) { return problems.objective(p, problems.s(p)); })
        .eval();
  };
  problems.solve<MlShrinkage, Ggm>();
  const VectorXd start = objectives();
  VectorXd before = start;
  for (int sweeps = 1; sweeps <= 6; ++sweeps) {
    problems.solve<IterativeThresholding, Ggm>({.tolerance = 0, .max_iterations = sweeps});
    CHECK((objectives() - before).maxCoeff() < 1e-3);
    before = objectives();
  }
  CHECK(before.sum() < 0.9 * start.sum());
}

TEST_CASE("under uncorrelated noise, iterative thresholding is ML shrinkage, pooled or not") {
  for (const bool pooled : {false, true}) {
    Problems problems(16, 4, 1, 1.4F, pooled);
    problems.remove_correlation();
    Problems shrunk = problems;
    shrunk.solve<MlShrinkage, Ggm>();
    problems.solve<IterativeThresholding, Ggm>();
    for (Index p = 0; p < problems.count(); ++p) CHECK((problems.s(p) - shrunk.s(p)).norm() < 1e-4);
  }
}

TEST_CASE("a given covariance is taken to the ICA domain by eq. 8, and a sample agrees with it") {
  using Given = Enhancer<Laplacian, ApproximateMap, FastIca, FixedScales, GivenNoise, HongBasis>;
  const Signal clean = speech();
  const Signal noise = brown_noise(clean.size(), 0.05F);
  const auto covariance = [](Index i, Index j) { return 0.0025 * std::pow(0.95, std::abs(i - j)); };
  const Given::Settings known{
      .noise = {.covariance = MatrixXd::NullaryExpr(50, 50, covariance).cast<float>()}};
  const Signal noisy = sum(clean, noise);
  const Signal full = Given({.sample_rate = 16000}, known).enhance(noisy);
  const Signal sampled = Given({.sample_rate = 16000}, {.noise = {.sample = noise}}).enhance(noisy);
  CHECK(agreement_db(full, sampled) > 25);
  const Given::Settings with_offset{.noise = {.sample = sum(noise, Signal(noise.size(), 0.2F))}};
  CHECK(agreement_db(sampled, Given({.sample_rate = 16000}, with_offset).enhance(noisy)) > 60);
  CHECK(agreement_db(clean, full) > agreement_db(clean, noisy) + 2);

  CHECK_THROWS_WITH(Given({.sample_rate = 16000}), doctest::Contains("either a noise sample"));
  CHECK_THROWS_WITH(Given({.sample_rate = 16000}, {.noise = {.sample = Signal(999)}}),
                    doctest::Contains("silent"));
  CHECK_THROWS_WITH(Given({.sample_rate = 16000}, {.noise = {.sample = Signal(9, 1)}}),
                    doctest::Contains("at least 50"));
}

}  // namespace clarica::test
