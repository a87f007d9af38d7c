#pragma once

#include <clarica/clarica.hpp>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>

#include "engine/engine.hpp"

// Policies that choose between others once a frame, so that there need be only one enhancer type
// for each preset and prior, and not six times as many.

namespace clarica::engine {

/// The name for a policy.
template <class Policy>
inline constexpr std::string_view policy_name{};
template <>
inline constexpr std::string_view policy_name<Laplacian> = prior_names[0];
template <>
inline constexpr std::string_view policy_name<Ggm> = prior_names[1];
template <>
inline constexpr std::string_view policy_name<ApproximateMap> = estimator_names[0];
template <>
inline constexpr std::string_view policy_name<IterativeThresholding> = estimator_names[1];
template <>
inline constexpr std::string_view policy_name<MlShrinkage> = estimator_names[2];

/// The estimator of a given name.
class NamedEstimator {
 public:
  struct Settings {
    std::string name;
  };

  static bool needs_full_covariance(const Settings& settings) {
    return settings.name == policy_name<IterativeThresholding>;
  }

  NamedEstimator(const Setup& setup, const Settings& settings) {
    if (settings.name == policy_name<ApproximateMap>) chosen_.emplace<ApproximateMap>(setup);
    if (settings.name == policy_name<IterativeThresholding>) {
      chosen_.emplace<IterativeThresholding>(setup, IterativeThresholding::Settings{});
    }
  }

  template <PriorPolicy Prior>
  void estimate(const Prior& prior, const Batch& batch) {
    std::visit([&](auto& estimator) { estimator.estimate(prior, batch); }, chosen_);
  }

 private:
  std::variant<MlShrinkage, ApproximateMap, IterativeThresholding> chosen_;
};

/// GivenNoise if there is a sample of the noise, and otherwise a preset's own policy.
template <NoisePolicy Own>
class OwnOrGivenNoise {
 public:
  using Settings = GivenNoise::Settings;

  static bool is_correlated(const Settings& settings) {
    return CorrelatedNoisePolicy<Own> || !settings.sample.empty();
  }

  OwnOrGivenNoise(const Setup& setup, const Settings& settings)
      : chosen_(settings.sample.empty() ? Choice(kit::make_policy<Own>(setup, {}))
                                        : Choice(GivenNoise(setup, settings))) {}

  void update(const Frame& frame, Values variance) {
    std::visit([&](auto& noise) { noise.update(frame, variance); }, chosen_);
  }

  void correlation(Eigen::MatrixXf& blocks) const {
    std::visit(
        [&]<class Noise>(const Noise& noise) {
          if constexpr (CorrelatedNoisePolicy<Noise>) noise.correlation(blocks);
        },
        chosen_);
  }

  void reset() {
    std::visit([](auto& noise) { noise.reset(); }, chosen_);
  }

 private:
  using Choice = std::variant<Own, GivenNoise>;

  Choice chosen_;
};

/// Calls `use(std::type_identity<Prior>)` for the prior of this name.
template <class Use>
auto with_prior(std::string_view name, Use use) {
  return name == policy_name<Laplacian> ? use(std::type_identity<Laplacian>{})
                                        : use(std::type_identity<Ggm>{});
}

}  // namespace clarica::engine
