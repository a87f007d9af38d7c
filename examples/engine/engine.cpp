#include "engine/engine.hpp"

#include <algorithm>
#include <type_traits>
#include <utility>

#include "engine/run_time_policies.hpp"

namespace clarica::engine {
namespace {

template <class AnyEnhancer>
class EngineOf final : public Engine {
 public:
  EngineOf(const std::optional<Model>& model, const Options& options,
           const AnyEnhancer::Settings& settings)
      : enhancer_(model ? AnyEnhancer(*model, options, settings) : AnyEnhancer(options, settings)),
        has_model_(model.has_value()) {}

  void process(std::span<const float> in, std::span<float> out) noexcept override {
    enhancer_.process(in, out);
  }
  void process(std::span<const std::int16_t> in, std::span<std::int16_t> out) noexcept override {
    enhancer_.process(in, out);
  }
  void process_planar(std::span<const std::span<const float>> in,
                      std::span<const std::span<float>> out) noexcept override {
    enhancer_.process_planar(in, out);
  }
  std::vector<float> enhance(std::span<const float> noisy) override {
    return enhancer_.enhance(noisy);
  }
  void reset() noexcept override { enhancer_.reset(); }
  void set_max_attenuation_db(float decibels) noexcept override {
    enhancer_.set_max_attenuation_db(decibels);
  }
  [[nodiscard]] float max_attenuation_db() const noexcept override {
    return enhancer_.max_attenuation_db();
  }
  [[nodiscard]] float voice_probability() const noexcept override {
    return enhancer_.voice_probability();
  }
  [[nodiscard]] std::size_t latency() const noexcept override { return enhancer_.latency(); }
  [[nodiscard]] bool learns_from_input() const noexcept override { return can_fit && !has_model_; }

  void fit(std::span<const float> noisy) override {
    if constexpr (can_fit) {
      if (learns_from_input()) enhancer_.fit(noisy);
    }
  }

 private:
  static constexpr bool can_fit =
      requires(AnyEnhancer enhancer, std::span<const float> noisy) { enhancer.fit(noisy); };

  AnyEnhancer enhancer_;
  bool has_model_;
};

/// The name, or `own` if it is empty.
std::string known(const std::string& role, const std::string& name,
                  std::span<const std::string_view> names, std::string_view own) {
  if (name.empty()) return std::string(own);
  if (std::ranges::find(names, name) != names.end()) return name;
  std::string list;
  for (const std::string_view other : names) list.append(list.empty() ? "" : ", ").append(other);
  kit::refuse("there is no " + role + " \"" + name + "\"; choose from " + list);
}

template <class Preset>
class FactoryOf;

template <class Prior, class Estimator, class Trainer, class Scales, class Noise, class Basis>
class FactoryOf<Enhancer<Prior, Estimator, Trainer, Scales, Noise, Basis>> final : public Factory {
 public:
  explicit FactoryOf(const Choice& choice)
      : prior_(known("prior", choice.prior, prior_names, policy_name<Prior>)),
        estimator_(known("estimator", choice.estimator, estimator_names, policy_name<Estimator>)),
        neutral_scales_(choice.neutral_scales) {
    if (choice.model_bytes) {
      model_ = model_from_bytes(*choice.model_bytes);
    } else if (!choice.model_file.empty()) {
      model_ = load_model(choice.model_file);
    } else if (choice.preset == "studio") {
      static const Model studio = model_from_bytes(studio_model_bytes());
      model_ = studio;
    }
    if (model_) static_cast<void>(make({.sample_rate = model_->basis().sample_rate}, {}));
  }

  [[nodiscard]] std::unique_ptr<Engine> make(const Options& options,
                                             std::span<const float> noise) const override {
    return with_prior(prior_, [&]<class Chosen>(std::type_identity<Chosen>) {
      using Type = Enhancer<Chosen, NamedEstimator, Trainer, Scales, OwnOrGivenNoise<Noise>, Basis>;
      typename Type::Settings settings;
      settings.estimator.name = estimator_;
      if constexpr (std::same_as<Scales, TrackedScales>) {
        if (neutral_scales_) settings.scales = Scales::neutral;
      }
      settings.noise.sample.assign(noise.begin(), noise.end());
      return std::unique_ptr<Engine>(std::make_unique<EngineOf<Type>>(model_, options, settings));
    });
  }

 private:
  std::string prior_;
  std::string estimator_;
  bool neutral_scales_;
  std::optional<Model> model_;
};

}  // namespace

std::unique_ptr<Factory> CLARICA_VARIANT::make_factory(const Choice& choice) {
  const std::string preset = known("preset", choice.preset, preset_names, preset_names[0]);
  if (preset == "light") return std::make_unique<FactoryOf<LightEnhancer>>(choice);
  if (preset == "hong2004") return std::make_unique<FactoryOf<Hong2004>>(choice);
  if (preset == "kong2004") return std::make_unique<FactoryOf<Kong2004>>(choice);
  return std::make_unique<FactoryOf<Enhancer<>>>(choice);
}

}  // namespace clarica::engine
