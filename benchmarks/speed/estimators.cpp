// Hong's two estimators against the plain ways to compute them, on the same frames.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <clarica/clarica.hpp>
#include <cmath>
#include <numbers>
#include <vector>

#include "material.hpp"
// After clarica, whose core/eigen.hpp must be the first to include Eigen.
#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

namespace clarica::speed {
namespace {

using Eigen::ArrayXXf;
using Eigen::MatrixXf;
using Eigen::VectorXf;

/// The frames of the material in Hong's basis, with the true noise covariance and speech scales.
class HongProblems {
 public:
  static constexpr Index size = 50;

  explicit HongProblems(const Material& material) : y(analyse(material.speech)) {
    lambda = y.cwiseAbs().rowwise().mean();
    const MatrixXf noise = analyse(material.noise);
    y += noise;
    r = noise * noise.transpose() / static_cast<float>(noise.cols());
    const VectorXf deviation = r.diagonal().cwiseSqrt();
    correlation_ = r.cwiseQuotient(deviation * deviation.transpose());
    observed_ = padded(y);
    magnitude_ = observed_.abs().max(1e-9F);
    noise_ = padded(r.diagonal().replicate(1, lane_count));
    deviation_ = padded(std::numbers::sqrt2_v<float> * lambda.replicate(1, lane_count));
    speech_ = observed_;
  }

  [[nodiscard]] Setup setup() const {
    return {basis_.layout(), built_in_dense_model(), true, {}, {}, {}};
  }

  /// In batches of 16 frames, as the pipeline does.
  template <class Estimator>
  void solve(Estimator& estimator) {
    for (Index first = 0; first < y.cols(); first += lane_count) {
      estimator.estimate(Laplacian{},
                         {basis_.layout(), std::min(lane_count, y.cols() - first),
                          &observed_(0, first), &magnitude_(0, first), noise_.data(),
                          deviation_.data(), noise_.data(), &correlation_, &speech_(0, first)});
    }
    benchmark::DoNotOptimize(speech_.data());
  }

  [[nodiscard]] MatrixXf speech() const { return speech_.topRows(size); }

  MatrixXf y;
  MatrixXf r;
  VectorXf lambda;

 private:
  static ArrayXXf padded(const MatrixXf& values) {
    ArrayXXf result = ArrayXXf::Ones(kit::padded(size), values.cols());
    result.topRows(size) = values;
    return result;
  }

  static MatrixXf analyse(const std::vector<float>& signal) {
    const HongBasis basis(built_in_dense_model(), 16000);
    MatrixXf frames(size, std::ssize(signal) / 25 - 1);
    VectorXf energy(size);
    for (Index t = 0; t < frames.cols(); ++t)
      basis.analyse({&signal[25 * t], size}, {&frames(0, t), size}, {energy.data(), size});
    return frames;
  }

  HongBasis basis_{built_in_dense_model(), 16000};
  MatrixXf correlation_;
  ArrayXXf observed_, magnitude_, noise_, deviation_, speech_;
};

void eq15_with_llt(benchmark::State& state, const Material& material) {
  HongProblems problems(material);
  Eigen::LLT<MatrixXf> llt(HongProblems::size);
  MatrixXf system = problems.r;
  MatrixXf speech = problems.y;
  VectorXf variance = problems.lambda;
  while (state.KeepRunning()) {
    for (Index t = 0; t < speech.cols(); ++t) {
      variance = problems.lambda.cwiseProduct(problems.y.col(t).cwiseAbs());
      system.diagonal() = problems.r.diagonal() + variance;
      speech.col(t) = llt.compute(system).solve(problems.y.col(t));
      speech.col(t).array() *= variance.array();
    }
    benchmark::DoNotOptimize(speech.data());
  }
  ApproximateMap estimator(problems.setup());
  problems.solve(estimator);
  state.counters["difference"] = (problems.speech() - speech).norm() / speech.norm();
}

/// Eq. 11, and whether an estimate is within 1e-4 of its least value.
class Target {
 public:
  explicit Target(HongProblems& problems)
      : problems_(&problems), precision_(problems.r.cast<double>().inverse()) {
    IterativeThresholding exact(problems.setup(), {.tolerance = 0, .max_iterations = 300});
    problems.solve(exact);
    const MatrixXf best = problems.speech();
    for (Index t = 0; t < best.cols(); ++t)
      goals_.push_back((1 + 1e-4) * objective(t, best.col(t)));
  }

  [[nodiscard]] MatrixXf precision() const { return precision_.cast<float>(); }
  [[nodiscard]] bool is_met(Index t, const VectorXf& s) const {
    return objective(t, s) <= goals_[t];
  }

 private:
  [[nodiscard]] double objective(Index t, const VectorXf& s) const {
    const Eigen::VectorXd noise = (problems_->y.col(t) - s).cast<double>();
    return noise.dot(precision_ * noise) / 2 +
           s.cwiseAbs().cwiseQuotient(problems_->lambda).cast<double>().sum();
  }

  const HongProblems* problems_;
  Eigen::MatrixXd precision_;
  std::vector<double> goals_;
};

/// At the loosest tolerance, of 2^-k, that brings every frame to the target.
void eq11_with_clarica(benchmark::State& state, const Material& material) {
  HongProblems problems(material);
  const Target target(problems);
  for (int k = 0; k < 20; ++k) {
    const float tolerance = std::ldexp(1.0F, -k);
    IterativeThresholding estimator(problems.setup(),
                                    {.tolerance = tolerance, .max_iterations = 300});
    problems.solve(estimator);
    const MatrixXf speech = problems.speech();
    Index met = 0;
    while (met < speech.cols() && target.is_met(met, speech.col(met))) ++met;
    if (met < speech.cols()) continue;
    while (state.KeepRunning()) problems.solve(estimator);
    state.counters["tolerance"] = tolerance;
    return;
  }
  state.SkipWithError("the target was not reached");
}

/// Daubechies, Defrise and De Mol (2004), from s = 0. Each frame's number of iterations is found
/// beforehand, so it pays nothing for knowing when to stop.
void eq11_plain(benchmark::State& state, const Material& material) {
  HongProblems problems(material);
  const Target target(problems);
  const float step = 1 / static_cast<float>(Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>(
                                                target.precision().cast<double>())
                                                .eigenvalues()
                                                .maxCoeff());
  const MatrixXf descent = step * target.precision();
  const VectorXf threshold = step * problems.lambda.cwiseInverse();
  VectorXf s = threshold;
  VectorXf noise = threshold;
  const auto iterate = [&](Index t) {
    noise = problems.y.col(t) - s;
    s.noalias() += descent * noise;
    s -= s.cwiseMin(threshold).cwiseMax(-threshold);
  };
  std::vector<int> counts(problems.y.cols());
  double mean = 0;
  for (Index t = 0; t < problems.y.cols(); ++t) {
    for (s.setZero(); counts[t] < 20000 && !target.is_met(t, s); ++counts[t]) iterate(t);
    mean += counts[t] / static_cast<double>(counts.size());
  }
  while (state.KeepRunning()) {
    for (Index t = 0; t < problems.y.cols(); ++t) {
      s.setZero();
      for (int i = 0; i < counts[t]; ++i) iterate(t);
      benchmark::DoNotOptimize(s.data());
    }
  }
  state.counters["iterations_per_frame"] = mean;
}

void eq15_with_clarica(benchmark::State& state, const Material& material) {
  HongProblems problems(material);
  ApproximateMap estimator(problems.setup());
  while (state.KeepRunning()) problems.solve(estimator);
}

}  // namespace

void register_estimators(const Material& material) {
  for (const auto& [name, body] : {std::pair{"eq15/clarica", &eq15_with_clarica},
                                   {"eq15/llt", &eq15_with_llt},
                                   {"eq11/clarica", &eq11_with_clarica},
                                   {"eq11/plain", &eq11_plain}}) {
    benchmark::RegisterBenchmark(name, body, std::cref(material))->Unit(benchmark::kMillisecond);
  }
}

}  // namespace clarica::speed
