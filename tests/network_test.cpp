#include <doctest/doctest.h>

#include <cmath>
#include <filesystem>
#include <random>
#include <string>
#include <vector>

#include "clarica/network_training.hpp"
#include "presets.hpp"

namespace clarica::test {
namespace {

namespace net = detail::net;

detail::Scene short_scene(Index frames) {
  const Signal clean = scaled(View(speech()).subspan(4000, (frames + 1) * net::hop), 15);
  return {.clean = clean, .noisy = sum(clean, brown_noise(clean.size(), 0.3F))};
}

NetworkTrainingResult train_briefly(const NetworkTrainingOptions& options) {
  return train_network(built_in_model(), {{speech(8000), 8000}}, {{tone(40000, 0.07F, 1), 16000}},
                       options);
}

}  // namespace

TEST_CASE("the gradient of each loss term matches finite differences") {
  const detail::Scene scene = short_scene(70);
  const Signal estimate = scaled(scene.noisy, 0.8F);
  using Weights = detail::Loss::Weights;
  for (const Weights& weights :
       {Weights{1, 0, 0, 0}, Weights{0, 1, 0, 0}, Weights{0, 0, 1, 0}, Weights{0, 0, 0, 1}}) {
    CAPTURE(weights.disturbance);
    CAPTURE(weights.envelope);
    detail::Loss loss(weights);
    Signal gradient(estimate.size());
    Signal unused(estimate.size());
    loss.evaluate(scene.clean, estimate, gradient);
    // Along the gradient itself, the speech, and the noise.
    for (const Signal& direction :
         {gradient, scene.clean, sum(scene.noisy, scaled(scene.clean, -1))}) {
      const Signal step =
          scaled(direction, (direction == gradient ? 2e-4F : 3e-3F) / rms(direction));
      const double rise = loss.evaluate(scene.clean, sum(estimate, step), unused) -
                          loss.evaluate(scene.clean, sum(estimate, scaled(step, -1)), unused);
      const double expected = 2 * (ConstValues(gradient.data(), std::ssize(step)) *
                                   ConstValues(step.data(), std::ssize(step)))
                                      .sum();
      CHECK(rise / expected == doctest::Approx(1).epsilon(0.015));
    }
  }
}

TEST_CASE(
    "the gradient of every layer, through time and the estimator, matches finite differences") {
  constexpr Index frames = 40;
  net::Lesson lesson(built_in_model(), frames);
  const detail::Scene scene = short_scene(frames);
  const auto loss_at = [&](const Signal& weights) {
    net::Stream stream(lesson.setup(built_in_model()), scene);
    return lesson.attempt(weights, stream).loss;
  };
  const Signal weights = net::initial_weights(detail::Random(1));
  Signal gradient(weights.size());
  loss_at(weights);
  lesson.add_gradient(weights, gradient.data());

  std::vector<Index> edges{0, net::input_layer.biases()};
  for (Index i = 0; i < net::depth; ++i) {
    const net::Block b = net::block(i);
    edges.insert(edges.end(),
                 {b.cell.start, b.cell.biases(), b.before_mix.start, b.before_mix.biases(),
                  b.mix.start, b.after_mix.start, b.after_mix.biases()});
  }
  edges.insert(edges.end(),
               {net::output_layer.start, net::output_layer.biases(), net::weight_count});
  detail::Random random(2);
  for (std::size_t part = 0; part + 1 < edges.size(); ++part) {
    CAPTURE(part);
    // Random in size, with the gradient's signs so that the change is well over rounding error.
    Signal step(weights.size());
    double expected = 0;
    for (Index i = edges[part]; i < edges[part + 1]; ++i) {
      step[i] = std::copysign(random.uniform(0, 4e-3F), gradient[i]);
      expected += 2 * step[i] * gradient[i];
    }
    const double rise = loss_at(sum(weights, step)) - loss_at(sum(weights, scaled(step, -1)));
    CHECK(rise / expected == doctest::Approx(1).epsilon(0.015));
  }
}

TEST_CASE("training sees the error that the enhancer makes") {
  constexpr Index frames = 100;
  const detail::Scene scene = short_scene(frames);
  net::Lesson lesson(built_in_model(), frames);
  net::Stream stream(lesson.setup(built_in_model()), scene);
  const double error = lesson.attempt(built_in_model().network(), stream).error_after;

  const Signal noisy(scene.noisy.begin() + net::hop, scene.noisy.end());
  const Signal output = denoised<Enhancer<>>(
      noisy, {.sample_rate = 16000, .max_attenuation_db = unlimited_attenuation_db});
  const Signal difference =
      sum(View(scene.clean).subspan(net::hop, (frames - 1) * net::hop), scaled(output, -1));
  CHECK(std::sqrt(error) / rms(difference) == doctest::Approx(1).epsilon(0.02));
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
  const auto path = std::filesystem::temp_directory_path() /
                    ("clarica-" + std::to_string(std::random_device{}()));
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
  CHECK(agreement_db(whole.model.network(), resumed.model.network()) >
        agreement_db(whole.model.network(), half.model.network()));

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
