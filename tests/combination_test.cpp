#include <doctest/doctest.h>

#include "cauchy.hpp"
#include "clarica/clarica.hpp"
#include "signals.hpp"

// The built-in policies, in every combination.

namespace clarica::test {
namespace {

template <class E>
void check_removes_noise(E enhancer) {
  const Signal noisy = noisy_speech(1.5F);
  const Signal clean = speech();
  const View reference = View(clean).first(noisy.size());
  CHECK(agreement_db(reference, enhancer.enhance(noisy)) > agreement_db(reference, noisy) + 1);
}

/// A model depends on the trainer and the basis alone, so the slow training is done once for each.
template <class Trainer, class Basis>
const Model& well_trained() {
  static const Model model = train_basis<Basis, Trainer>(speech(), {.sample_rate = 16000}).model;
  return model;
}

template <class Prior, class Estimator, class Trainer, class Scales, class Noise, class Basis>
void check_untrained_and_trained() {
  using E = Enhancer<Prior, Estimator, Trainer, Scales, Noise, Basis>;
  check_removes_noise(E({.sample_rate = 16000}));
  const auto brief =
      E::train(speech(), {.sample_rate = 16000, .max_frames = 300}, {.max_iterations = 1});
  CHECK(brief.report.iterations == 1);
  check_removes_noise(E(well_trained<Trainer, Basis>(), {.sample_rate = 16000}));
}

template <class Prior, class Estimator, class... Trainers>
void check_both_bases() {
  (check_untrained_and_trained<Prior, Estimator, Trainers, DefaultScales, DefaultNoise,
                               SubbandBasis>(),
   ...);
  (check_untrained_and_trained<Prior, Estimator, Trainers, FixedScales, GatedNoise, HongBasis>(),
   ...);
}

}  // namespace

TEST_CASE_TEMPLATE("every prior, estimator and trainer removes noise with both bases", Estimator,
                   ApproximateMap, IterativeThresholding, MlShrinkage) {
  check_both_bases<Laplacian, Estimator, FastIca, NaturalGradientGgm>();
  check_both_bases<Ggm, Estimator, FastIca, NaturalGradientGgm>();
  check_removes_noise(Enhancer<Cauchy, Estimator>({.sample_rate = 16000}));
}

TEST_CASE("the scales and noise of the papers work in the subband basis, and the reverse") {
  const Options options{.sample_rate = 16000};
  check_removes_noise(Enhancer<Ggm, ApproximateMap, FastIca, FixedScales, GatedNoise>(options));
  check_removes_noise(
      Enhancer<Ggm, ApproximateMap, FastIca, TrackedScales, TrackedNoise, HongBasis>(options));
  check_removes_noise(LightEnhancer({.sample_rate = 16000, .covariance = Covariance::full}));
}

}  // namespace clarica::test
