#include "engine/engine.hpp"

#include <algorithm>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include "engine/run_time_policies.hpp"

namespace clarica::cli {
namespace {

template <class AnyEnhancer>
class EngineOf final : public Engine {
 public:
  EngineOf(const Model* model, const Options& options,
           const typename AnyEnhancer::Settings& settings)
      : enhancer_(model != nullptr ? AnyEnhancer(*model, options, settings)
                                   : AnyEnhancer(options, settings)),
        has_model_(model != nullptr) {}

  [[nodiscard]] bool learns_from_input() const override { return can_fit && !has_model_; }

  void fit(std::span<const float> noisy) override {
    if constexpr (can_fit) {
      if (learns_from_input()) enhancer_.fit(noisy);
    }
  }

  void process(std::span<float> samples) override { enhancer_.process(samples, samples); }

  [[nodiscard]] std::size_t latency() const override { return enhancer_.latency(); }

 private:
  static constexpr bool can_fit =
      requires(AnyEnhancer enhancer, std::span<const float> noisy) { enhancer.fit(noisy); };

  AnyEnhancer enhancer_;
  bool has_model_;
};

/// All that one engine is made from.
struct Order {
  const Recipe* recipe;
  const Model* model;
  const std::vector<float>* noise;
  Options options;
};

template <class Prior, class Estimator, class Trainer, class Scales, class Noise, class Basis>
std::unique_ptr<Engine> make_engine(
    std::type_identity<Enhancer<Prior, Estimator, Trainer, Scales, Noise, Basis>> /*preset*/,
    Order order) {
  const auto chosen = [](const std::string& name, std::string_view own) {
    return name.empty() ? std::string(own) : name;
  };
  const std::string estimator = chosen(order.recipe->estimator, policy_name<Estimator>);
  order.options.covariance = covariance_for<Noise>(estimator, !order.noise->empty());
  const auto with_prior = [&]<class Chosen>(std::type_identity<Chosen>) -> std::unique_ptr<Engine> {
    using Type = Enhancer<Chosen, NamedEstimator, Trainer, Scales, OwnOrGivenNoise<Noise>, Basis>;
    typename Type::Settings settings;
    settings.estimator.name = estimator;
    settings.noise.sample = *order.noise;
    return std::make_unique<EngineOf<Type>>(order.model, order.options, settings);
  };
  return chosen(order.recipe->prior, policy_name<Prior>) == policy_name<Laplacian>
             ? with_prior(std::type_identity<Laplacian>{})
             : with_prior(std::type_identity<Ggm>{});
}

/// The channels end to end, since their mean would hold less noise than each of them does.
Audio read_noise(const fs::path& path) {
  AudioReader reader(path);
  constexpr std::size_t most = std::size_t{1} << 20U;
  const Audio audio = read_sample(reader, most / reader.channels(), most / 8);
  if (audio.samples.empty()) throw FileError(reader.name(), "holds no samples of noise");
  Audio noise{.sample_rate = audio.sample_rate, .channels = 1, .samples = {}};
  for (std::size_t c = 0; c < audio.channels; ++c) {
    const std::vector<float> channel = audio.channel(c);
    noise.samples.insert(noise.samples.end(), channel.begin(), channel.end());
  }
  return noise;
}

}  // namespace

std::vector<float> Engine::enhance(std::span<const float> noisy) {
  fit(noisy);
  std::vector<float> samples(noisy.size() + latency());
  std::ranges::copy(noisy, samples.begin());
  process(samples);
  samples.erase(samples.begin(), samples.begin() + static_cast<std::ptrdiff_t>(latency()));
  return samples;
}

EngineFactory::EngineFactory(Recipe recipe) : recipe_(std::move(recipe)) {
  // A trial engine blames the right file, once, before any input is read.
  if (!recipe_.model.empty()) {
    try {
      model_ = std::make_shared<const Model>(load_model(recipe_.model));
      static_cast<void>(make(model_->basis().sample_rate, 1));
    } catch (const ModelError& error) {
      if (error.cause() == ModelError::Cause::io) throw;
      throw FileError(recipe_.model,
                      error.what() + (model_ ? " (with --preset " + recipe_.preset + ")" : ""));
    }
  }
  if (!recipe_.noise_sample.empty()) {
    noise_ = read_noise(recipe_.noise_sample);
    try {
      static_cast<void>(make(noise_.sample_rate, 1));
    } catch (const std::exception& error) {
      throw FileError(recipe_.noise_sample, error.what());
    }
  }
}

std::unique_ptr<Engine> EngineFactory::make(int sample_rate, std::size_t channels) const {
  if (!noise_.samples.empty() && noise_.sample_rate != sample_rate) {
    throw std::invalid_argument("its rate is " + std::to_string(sample_rate) +
                                " Hz, but that of the noise sample is " +
                                std::to_string(noise_.sample_rate) +
                                " Hz; take the sample from the same recording, or resample it");
  }
  const Order order{.recipe = &recipe_,
                    .model = model_.get(),
                    .noise = &noise_.samples,
                    .options = {.sample_rate = sample_rate,
                                .channels = static_cast<int>(channels),
                                .link_channels = !recipe_.independent_channels,
                                .max_attenuation_db = recipe_.max_attenuation_db}};
  if (recipe_.preset == "light") return make_engine(std::type_identity<LightEnhancer>{}, order);
  if (recipe_.preset == "hong2004") return make_engine(std::type_identity<Hong2004>{}, order);
  if (recipe_.preset == "kong2004") return make_engine(std::type_identity<Kong2004>{}, order);
  return make_engine(std::type_identity<Enhancer<>>{}, order);
}

}  // namespace clarica::cli
