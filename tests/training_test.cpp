#include <doctest/doctest.h>

#include <cmath>
#include <limits>

#include "clarica/clarica.hpp"
#include "clarica/core/resample.hpp"
#include "signals.hpp"

namespace clarica::test {
namespace {

template <class Trainer, class Basis>
using Trainable = Enhancer<Ggm, ApproximateMap, Trainer, TrackedScales, TrackedNoise, Basis>;

/// Trains briefly, and checks that the model survives its file and rebuilds what it analyses.
template <class Trainer, class Basis>
void check_usable(const Signal& signal, int max_frames = 400) {
  const auto trained = Trainable<Trainer, Basis>::train(
      signal, {.sample_rate = 16000, .max_frames = max_frames}, {.max_iterations = 3});
  CHECK(std::isfinite(trained.report.objective));
  const LearnedBasis basis = model_from_bytes(model_to_bytes(trained.model)).basis();
  const Index size = basis.demixing.rows();
  const Eigen::MatrixXf product = basis.mixing.leftCols(size) * basis.demixing.leftCols(size);
  CHECK(product.isIdentity(1e-2F));
  const Signal noisy = noisy_speech(1.5F);
  const Signal output =
      Trainable<Trainer, Basis>(trained.model, {.sample_rate = 16000}).enhance(noisy);
  CHECK(ratio_db(output, noisy) < 3);
  CHECK(agreement_db(View(speech()).first(noisy.size()), output) > 1);
}

}  // namespace

TEST_CASE("FastICA recovers a known mixture") {
  detail::Random random(7);
  const Index size = 18;
  const Eigen::MatrixXf sources = Eigen::MatrixXf::NullaryExpr(size, 12000, [&] {
    return std::log(1 - random.uniform()) * (random.chance(0.5F) ? 1.0F : -1.0F);
  });
  const Eigen::MatrixXf mixing =
      Eigen::MatrixXf::NullaryExpr(size, size, [&] { return random.normal(); });
  const Demixing found = FastIca{}.demix(Eigen::MatrixXf((mixing * sources).array() + 3));
  CHECK(found.report.converged);
  CHECK(found.report.objective > 0.01);
  const Eigen::MatrixXd match =
      (found.matrix * mixing.cast<double>()).rowwise().normalized().cwiseAbs();
  CHECK(match.rowwise().maxCoeff().minCoeff() > 0.99);
  CHECK(match.colwise().maxCoeff().minCoeff() > 0.99);
}

TEST_CASE_TEMPLATE("awkward training signals give a usable model or a cause", Trainer, FastIca,
                   NaturalGradientGgm) {
  const Signal telephone = detail::resample(speech(8000), 8000, 16000);
  for (const Signal& signal : {tone(40000, 0.05F, 0.5F), telephone, white_noise(40000, 1e-4F)}) {
    check_usable<Trainer, SubbandBasis>(signal);
    check_usable<Trainer, HongBasis>(signal);
  }

  const auto train = [](const Signal& signal) {
    return Trainable<Trainer, SubbandBasis>::train(signal, {.sample_rate = 16000});
  };
  Signal with_nan = speech();
  with_nan[777] = std::numeric_limits<float>::quiet_NaN();
  CHECK_THROWS_WITH(train(Signal(40000, 0)), doctest::Contains("silent or constant"));
  CHECK_THROWS_WITH(train(Signal(40000, 0.3F)), doctest::Contains("silent or constant"));
  CHECK_THROWS_WITH(train(with_nan), doctest::Contains("NaN"));
  CHECK_THROWS_WITH(train(white_noise(2000, 1)), doctest::Contains("too few frames"));
  CHECK_THROWS_WITH(train({}), doctest::Contains("too few frames"));
}

TEST_CASE_TEMPLATE("training 256 dimensions stays finite", Trainer, FastIca, NaturalGradientGgm) {
  detail::Random random(1);
  const Signal clip = speech();
  Eigen::MatrixXf frames(256, 1100);
  for (auto frame : frames.colwise())
    frame = Eigen::VectorXf::Map(&clip[random.below(100000)], 256);
  const Demixing found = Trainer{.max_iterations = 2}.demix(frames);
  CHECK(found.matrix.allFinite());
  CHECK(std::isfinite(found.report.objective));
}

TEST_CASE("training repeats for a seed, reports progress, and can be cancelled") {
  const Signal clip = speech();
  const auto train = [&](const TrainingOptions& options) {
    return LightEnhancer::train(clip, options, {.max_iterations = 5});
  };
  TrainingOptions options{.sample_rate = 16000, .max_frames = 300};
  const TrainingResult first = train(options);
  CHECK(first.report.iterations == 5);
  CHECK_FALSE(first.report.converged);
  CHECK(first.model.network() == built_in_model().network());
  CHECK(model_to_bytes(first.model) == model_to_bytes(train(options).model));
  options.seed = 2;
  CHECK(model_to_bytes(first.model) != model_to_bytes(train(options).model));

  int calls = 0;
  options.on_progress = [&](const TrainingProgress& progress) {
    ++calls;
    return progress.block < 1 && progress.blocks == 20;
  };
  const TrainingResult stopped = train(options);
  CHECK(calls == 6);
  CHECK(stopped.report.cancelled);
  CHECK(
      all_finite(LightEnhancer(stopped.model, {.sample_rate = 16000}).enhance(noisy_speech(0.2F))));
}

TEST_CASE("whitening and orthogonalising equal their definitions") {
  detail::Random random(3);
  const Eigen::MatrixXd w = Eigen::MatrixXd::NullaryExpr(9, 9, [&] { return random.normal(); });
  // W = Q P with Q orthogonal and P symmetric and positive, which makes Q the nearest.
  const Eigen::MatrixXd q = kit::nearest_orthogonal(w);
  const Eigen::MatrixXd p = q.transpose() * w;
  CHECK((q.transpose() * q).isIdentity(1e-8));
  CHECK(p.isApprox(p.transpose(), 1e-8));
  CHECK(p.diagonal().minCoeff() > 0);

  const Eigen::VectorXd values{{1, 0.02, 1e-3, 1e-5, 3e-6, 5e-7, 1e-9, 0, 0}};
  const Eigen::VectorXd roots = values.cwiseMax(1e-6 * values.norm()).cwiseSqrt().cwiseInverse();
  const Eigen::MatrixXd covariance = q * values.asDiagonal() * q.transpose();
  CHECK(kit::inverse_root(covariance, 1e-6).isApprox(q * roots.asDiagonal() * q.transpose(), 1e-6));
}

TEST_CASE("any trainer's basis serves the built-in network, unless it is asked for as it is") {
  struct Scrambler {
    static Demixing demix(const Eigen::MatrixXf& samples, const IterationCallback& /*callback*/) {
      detail::Random random(1);
      return {Eigen::MatrixXd::NullaryExpr(samples.rows(), samples.rows(),
                                           [&] { return random.normal(); }),
              {}};
    }
  };
  const Signal clean = speech();
  const Signal noisy =
      sum(sum(tone(48000, 0.02F, 0.05F), tone(48000, 0.037F, 0.05F)), noisy_speech(3));
  const auto score = [&](const Model& model) {
    return agreement_db(View(clean).first(noisy.size()),
                        Enhancer<>(model, {.sample_rate = 16000}).enhance(noisy));
  };
  const auto train = [&](bool keep) {
    return train_basis(clean, {.sample_rate = 16000, .keep_network = keep}, Scrambler{}).model;
  };
  const double usual = score(built_in_model());
  CHECK(score(train(true)) > usual - 0.5);
  CHECK(train(false).network().empty());
  CHECK(score(Model(train(false).basis(), built_in_model().network())) < usual - 1);
}

TEST_CASE("a model trained at one rate serves the others") {
  const auto trained =
      LightEnhancer::train(speech(8000), {.sample_rate = 8000}, {.max_iterations = 5});
  const Signal noisy = noisy_speech(2, 48000);
  const Signal clean = speech(48000);
  const Signal output = LightEnhancer(trained.model, {.sample_rate = 48000}).enhance(noisy);
  CHECK(agreement_db(View(clean).first(noisy.size()), output) > 10);
}

}  // namespace clarica::test
