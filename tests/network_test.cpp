#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <random>
#include <string>
#include <vector>

#include "networks.hpp"
#include "presets.hpp"

namespace clarica::test {
namespace {

std::filesystem::path temporary_path() {
  return std::filesystem::temp_directory_path() /
         ("clarica-" + std::to_string(std::random_device{}()));
}

template <class Prior = Ggm>
NetworkTrainingResult train_briefly(const NetworkTrainingOptions& options,
                                    const Model& model = tiny_model()) {
  return train_network<Prior>(model, {{speech(8000), 8000}}, {{tone(40000, 0.07F, 1), 16000}},
                              options);
}

}  // namespace

TEST_CASE("a refined basis stays orthogonal, and a checkpoint holds it and its start") {
  const Model model = train_briefly({.steps = 4, .fine_tune = false, .refine_basis = true}).model;
  const Eigen::MatrixXf block = model.basis().demixing.leftCols(lane_count);
  CHECK_FALSE(block.isIdentity(1e-5F));
  CHECK((model.basis().mixing.leftCols(lane_count) * block).isIdentity(1e-5F));
  CHECK(model.basis().mixing.leftCols(lane_count) == block.transpose());

  const auto path = temporary_path();
  net::Optimiser optimiser{model.network().weights};
  net::save_checkpoint(path, 1, 100, optimiser, model.basis(), tiny_model().basis());
  LearnedBasis basis = tiny_model().basis();
  net::load_checkpoint(path, 1, optimiser, basis);
  CHECK(model_to_bytes(Model(basis, model.network())) == model_to_bytes(model));

  LearnedBasis other = tiny_model().basis();
  other.demixing *= -1;
  CHECK_THROWS_WITH(net::load_checkpoint(path, 1, optimiser, other),
                    doctest::Contains("not a checkpoint of this run"));
  std::filesystem::remove(path);
}

TEST_CASE("a recording is drawn as often as its weight says") {
  // Slow and fast tones, which a difference tells apart.
  const detail::Corpus corpus(
      {{tone(24000, 0.001F, 1), 8000}, {tone(24000, 0.25F, 1), 8000, 0.25F}}, "speech");
  const detail::Player player;
  detail::Take take{8000, 64, detail::Random(1)};
  int fast = 0;
  for (int i = 0; i < 2000; ++i) {
    const auto x = corpus.draw(detail::Corpus::Part::training, false, 1, player, take).samples;
    fast += std::abs(x[30] - x[32]) + std::abs(x[31] - x[33]) > 1 ? 1 : 0;
  }
  CHECK(std::abs(fast - 400) < 60);
}

TEST_CASE("training sees the error that the enhancer makes") {
  const detail::Mixture mixture = short_mixture(16000, 16000);
  const net::EstimationFactory estimation = net::estimation_by<Ggm, ApproximateMap>({});
  net::SegmentLearner learner(built_in_model(), 100, estimation);
  net::Example example(built_in_model(), mixture, estimation);
  const double error = learner.forward(built_in_model().network().weights, example).error_after;

  Enhancer<> enhancer(
      {.sample_rate = 16000, .max_attenuation_db = unlimited_attenuation_db, .block_size = 160});
  const Signal output =
      streamed(enhancer, {mixture.noisy.begin(), mixture.noisy.end()}, [] { return 160; });
  const Signal difference = sum(output, scaled(joined({Signal(160), mixture.clean}), -1));
  CHECK(std::sqrt(error) / rms(difference) == doctest::Approx(1).epsilon(1e-4));
}

TEST_CASE("a network with look-ahead and another frame trains, saves, loads and streams") {
  const Model trained =
      train_network<Laplacian, IterativeThresholding>(
          tiny_model(), {{speech(), 16000}}, {{white_noise(40000, 1), 16000}},
          {.steps = 25, .fine_tune = false, .rooms = {{white_noise(800, 1), 48000}}})
          .model;
  const Model model = model_from_bytes(model_to_bytes(trained));
  CHECK(model.network() == trained.network());
  for (const int rate : {8000, 16000, 48000}) {
    CAPTURE(rate);
    Enhancer<Laplacian, MlShrinkage> enhancer(model, {.sample_rate = rate});
    CHECK(enhancer.latency() == static_cast<std::size_t>(rate / 1000 * 64 - 1));
    const Signal noisy = noisy_speech(2, rate);
    const Signal clean = speech(rate);
    const Signal whole = enhancer.enhance(noisy);
    CHECK(agreement_db(View(clean).first(noisy.size()), whole) >
          agreement_db(View(clean).first(noisy.size()), noisy) + 1);
    const Signal output = streamed(enhancer, noisy, [] { return 77; });
    CHECK(std::equal(output.begin() + static_cast<Index>(enhancer.latency()), output.end(),
                     whole.begin()));
  }
}

TEST_CASE("validation never draws on what is trained on, however few and short the recordings") {
  const detail::Player player;
  for (const int count : {1, 3, 19, 20}) {
    CAPTURE(count);
    // Each sample's value tells its place.
    Signal ramp(32000);
    for (std::size_t n = 0; n < ramp.size(); ++n) ramp[n] = static_cast<float>(n);
    std::vector<Recording> recordings(count, {ramp, 8000});
    if (count == 20) recordings.back().samples = tone(32000, 0.25F, 1);
    const detail::Corpus corpus(recordings, "speech");
    detail::Take take{8000, 160000, detail::Random(1)};
    const auto draw = [&](detail::Corpus::Part part) {
      auto samples = corpus.draw(part, false, 1, player, take).samples;
      std::ranges::sort(samples);
      return samples;
    };
    const auto training = draw(detail::Corpus::Part::training);
    const auto validation = draw(detail::Corpus::Part::validation);
    if (count == 20) {
      CHECK(std::ranges::adjacent_find(validation) != validation.end());
      CHECK(validation.back() < 1.5F);  // The tone's peak; that of a ramp is 1.73.
    } else {
      CHECK(validation.front() > training.back());
    }
  }
}

TEST_CASE("training lowers the validation loss, with the same result on any number of threads") {
  double first_loss = 0;
  NetworkTrainingOptions options{.steps = 4, .fine_tune = false, .threads = 1};
  options.on_progress = [&](const NetworkProgress& progress) {
    if (progress.step == 0) first_loss = progress.validation.value_or(Validation{}).loss;
    return true;
  };
  const NetworkTrainingResult one = train_briefly(options);
  CHECK(one.progress.validation.value_or(Validation{1e9}).loss < first_loss);
  options.threads = 3;
  CHECK(train_briefly(options).model.network() == one.model.network());
}

TEST_CASE("a run resumes from its own checkpoint, and from no other") {
  const auto path = temporary_path();
  NetworkTrainingOptions options{.steps = 2, .fine_tune = false, .checkpoint = path};
  const NetworkTrainingResult whole = train_briefly(options);

  options.on_progress = [](const NetworkProgress& progress) { return progress.step < 1; };
  const NetworkTrainingResult half = train_briefly(options);
  CHECK(half.progress.step == 1);
  int first_step = -1;
  options.on_progress = [&](const NetworkProgress& progress) {
    if (first_step < 0) first_step = progress.step;
    return true;
  };
  const NetworkTrainingResult resumed = train_briefly(options);
  CHECK(first_step == 1);
  CHECK(resumed.progress.step == 2);
  // The mixtures are new after an early stop, but the weights and the momentum carry on.
  CHECK(agreement_db(whole.model.network().weights, resumed.model.network().weights) >
        agreement_db(whole.model.network().weights, half.model.network().weights));

  CHECK_THROWS_WITH(train_briefly<Laplacian>(options),
                    doctest::Contains("not a checkpoint of this run"));
  const auto with_atoms_times = [&](float factor) {
    LearnedBasis basis = tiny_model().basis();
    basis.demixing *= factor;
    basis.mixing /= factor;
    return train_briefly(options, Model(basis, tiny_model().network())).model;
  };
  // As when another processor has learned the basis again.
  CHECK(model_to_bytes(with_atoms_times(1.001F)) == model_to_bytes(resumed.model));
  CHECK_THROWS_WITH(with_atoms_times(-1), doctest::Contains("not a checkpoint of this run"));
  options.seed = 2;
  CHECK_THROWS_WITH(train_briefly(options), doctest::Contains("not a checkpoint of this run"));
  std::filesystem::remove(path);
}

TEST_CASE("training names what is wrong with its input") {
  const Recording sound{speech(), 16000};
  const auto train = [](const Model& model, const Recording& speech, const Recording& noise) {
    return train_network(model, {speech}, {noise}, {.steps = 1});
  };
  CHECK_THROWS_WITH(train(built_in_model(), sound, {Signal(90000), 16000}),
                    doctest::Contains("too little training noise"));
  CHECK_THROWS_WITH(train(built_in_model(), {Signal(90000, NAN), 16000}, sound),
                    doctest::Contains("speech holds a NaN"));
  CHECK_THROWS_WITH(train(built_in_model(), sound, {speech(), 16000, 0}),
                    doctest::Contains("a recording's weight"));
  CHECK_THROWS_WITH(train(Model(built_in_model().basis()), sound, sound),
                    doctest::Contains("need a network"));
  CHECK_THROWS_WITH(Enhancer<>(Model(built_in_model().basis()), {.sample_rate = 16000}),
                    doctest::Contains("need a network"));
}

TEST_CASE("the network removes noise that the tracker cannot follow, above 8 kHz too") {
  for (const int rate : {16000, 48000}) {
    CAPTURE(rate);
    const Signal clean = speech(rate);
    Signal knocks = white_noise(clean.size(), 0.3F);
    for (std::size_t n = 0; n < knocks.size(); ++n) {
      knocks[n] *= std::exp(-static_cast<float>(n % (rate / 3)) * 60 / static_cast<float>(rate));
    }
    const Signal noisy = sum(clean, knocks);
    const Options options{.sample_rate = rate};
    CHECK(agreement_db(clean, denoised<Enhancer<>>(noisy, options)) >
          agreement_db(clean, denoised<LightEnhancer>(noisy, options)) + 6);
  }
}

}  // namespace clarica::test
