#include <doctest/doctest.h>

#include <cmath>
#include <vector>

#include "cauchy.hpp"
#include "networks.hpp"

namespace clarica::test {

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

TEST_CASE("the gradient in the basis matches finite differences") {
  using enum NetworkFeature::Kind;
  // The gradient holds the periodicity still, so this shape has none.
  NetworkShape shape = tiny_model().network().shape;
  shape.features = {{level, 2, 0, 1}, {change, 3}, {snr, 0, 0, 2}};
  const Model model(tiny_model().basis(), {shape});
  const Signal weights = scaled(net::initial_weights(detail::plan_of(model), detail::Random(1)), 2);
  const net::EstimationFactory estimation = net::estimation_by<Ggm, ApproximateMap>({});
  const detail::Mixture mixture = short_mixture(16000, Index{256} * 100);
  Eigen::MatrixXf gradient = 0 * model.basis().demixing;
  const auto loss_in = [&](const LearnedBasis& basis, float* turns) {
    const Model turned(basis, {shape});
    net::SegmentLearner learner(turned, 100, estimation);
    net::Example example(turned, mixture, estimation);
    const double loss = learner.forward(weights, example).loss;
    Signal unused(weights.size());
    if (turns != nullptr) learner.backward(weights, unused.data(), turns);
    return loss;
  };
  loss_in(model.basis(), gradient.data());

  const auto turned = [&](float rate) {
    LearnedBasis basis = model.basis();
    net::BasisRefiner refiner(basis);
    for (int step = 0; step < 100; ++step) refiner.add(gradient.data());
    refiner.turn(basis, rate);
    return basis;
  };
  const LearnedBasis down = turned(0.05F);
  const LearnedBasis up = turned(-0.05F);
  // The blocks were the identity, so their change is the turn.
  const double expected = (up.demixing - down.demixing).cwiseProduct(gradient).sum();
  CHECK(expected > 0);
  CHECK((loss_in(up, nullptr) - loss_in(down, nullptr)) / expected ==
        doctest::Approx(1).epsilon(0.05));
}

}  // namespace clarica::test
