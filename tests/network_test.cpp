#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <random>
#include <string>
#include <vector>

#include "cauchy.hpp"
#include "clarica/network_training.hpp"
#include "presets.hpp"

namespace clarica::test {
namespace {

namespace net = detail::net;

detail::Mixture short_mixture(int rate, Index length) {
  const Signal clean = scaled(View(speech(rate)).subspan(rate / 4, length), 15);
  const Signal noisy = sum(clean, brown_noise(clean.size(), 0.3F));
  const detail::Signal aligned(clean.begin(), clean.end());
  return {rate, aligned, aligned, {noisy.begin(), noisy.end()}};
}

/// Everything that the default's shape lacks.
Model tiny_model() {
  using enum NetworkFeature::Kind;
  return Model(
      SubbandBasis::untrained(16000, 32),
      {{.band_centres = spaced_bands(32, 100, 11980),
        .features = {{snr, 1, 0, 1}, {change, 3}, {periodicity, 0, -2}, {periodicity, 1, 1, 2}},
        .width = 8,
        .depth = 2,
        .feedback = 5,
        .look_ahead = 2}});
}

template <class Prior = Ggm>
NetworkTrainingResult train_briefly(const NetworkTrainingOptions& options) {
  return train_network<Prior>(tiny_model(), {{speech(8000), 8000}},
                              {{tone(40000, 0.07F, 1), 16000}}, options);
}

}  // namespace

TEST_CASE("the gradient of each loss term matches finite differences") {
  const detail::Mixture scene = short_mixture(24000, 17040);
  const Signal estimate = sum(scaled(scene.noisy, 0.8F), white_noise(17040, 0.01F));
  using Weights = detail::Loss::Weights;
  for (const Weights& weights :
       {Weights{1, 0, 0, 0, 0}, Weights{0, 1, 0, 0, 0}, Weights{0, 0, 1, 0, 0},
        Weights{0, 0, 0, 1, 0}, Weights{0, 0, 0, 0, 1}}) {
    CAPTURE(weights.disturbance);
    CAPTURE(weights.envelope);
    detail::Loss loss(24000, weights);
    Signal gradient(estimate.size());
    Signal unused(estimate.size());
    loss.evaluate(scene.clean, estimate, gradient);
    // Along the gradient itself, and the noise.
    for (const Signal& direction : {gradient, sum(scene.noisy, scaled(scene.clean, -1))}) {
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
    "the gradient of every layer, through time and any policies, matches finite differences") {
  Model model(built_in_model().basis(), {});
  net::EstimationFactory estimation = net::estimation_by<Ggm, ApproximateMap>({});
  SUBCASE("the default") {}
  SUBCASE("another shape and prior") {
    model = tiny_model();
    estimation = net::estimation_by<Cauchy, ApproximateMap>({});
  }
  constexpr Index frames = 40;
  const net::Plan& plan = detail::plan_of(model);
  net::SegmentLearner learner(model, frames, estimation);
  const detail::Mixture mixture = short_mixture(16000, 256 * frames);
  const auto loss_at = [&](const Signal& weights) {
    net::Example example(model, mixture, estimation);
    return learner.forward(weights, example).loss;
  };
  const Signal weights = net::initial_weights(plan, detail::Random(1));
  Signal gradient(weights.size());
  loss_at(weights);
  learner.backward(weights, gradient.data());

  std::vector<Index> edges{0, plan.input.biases()};
  for (const net::Block& b : plan.blocks) {
    edges.insert(edges.end(),
                 {b.cell.start, b.cell.biases(), b.before_mix.start, b.before_mix.biases(),
                  b.mix.start, b.after_mix.start, b.after_mix.biases()});
  }
  // Each kind of output apart: log odds, slopes, the shares of the shifts, and the voice.
  edges.push_back(plan.output.start);
  for (Index output = 0; output <= plan.voice_output(); output += plan.group) {
    edges.push_back(plan.output.biases() + output * lane_count);
  }
  edges.push_back(plan.weight_count());
  detail::Random random(2);
  for (std::size_t part = 0; part + 1 < edges.size(); ++part) {
    CAPTURE(part);
    // Random in size, with the gradient's signs so that the change is well over rounding error.
    const float largest = edges[part] >= plan.output.biases() ? 0.05F : 3e-3F;
    Signal step(weights.size());
    double expected = 0;
    for (Index i = edges[part]; i < edges[part + 1]; ++i) {
      step[i] = std::copysign(random.uniform(0, largest), gradient[i]);
      expected += 2 * step[i] * gradient[i];
    }
    const double rise = loss_at(sum(weights, step)) - loss_at(sum(weights, scaled(step, -1)));
    CHECK(rise / expected == doctest::Approx(1).epsilon(0.015));
  }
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
      auto samples = corpus.draw(part, false, 1, detail::Player(), take).samples;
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

TEST_CASE("the pitch tracker finds a period between samples, at any rate") {
  for (const int rate : {8000, 16000, 44100}) {
    for (const float hertz : {83.0F, 147.0F, 311.0F}) {
      CAPTURE(rate);
      CAPTURE(hertz);
      const Signal input = sum(sung_note(rate, hertz, 0, rate), brown_noise(rate, 0.02F));
      SubbandBasis basis(built_in_model(), rate);
      const Layout layout = basis.layout();
      net::PitchTracker tracker({layout, built_in_model(), false, {}, {}, {}});
      Signal y(layout.size);
      Signal energy(layout.size);
      const Signal noise(layout.size, 1e-4F);
      net::Pitch pitch;
      for (Index t = 0; t < 20; ++t) {
        const Index size = layout.size;
        basis.analyse({&input[t * layout.hop], size}, {y.data(), size}, {energy.data(), size});
        pitch = tracker.update(
            {{energy.data(), size}, {y.data(), size, 1, size}, {nullptr, 0, 0, 0}}, noise.data());
      }
      const float periods = pitch.period * hertz / static_cast<float>(rate);
      CHECK(std::abs(periods - std::max(std::round(periods), 1.0F)) < 0.01);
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
  CHECK(agreement_db(whole.model.network().weights, resumed.model.network().weights) >
        agreement_db(whole.model.network().weights, half.model.network().weights));

  CHECK_THROWS_WITH(train_briefly<Laplacian>(options),
                    doctest::Contains("not a checkpoint of this run"));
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
