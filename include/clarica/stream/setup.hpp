#pragma once

#include <vector>

#include "clarica/basis/concept.hpp"
#include "clarica/noise/concept.hpp"
#include "clarica/options.hpp"

namespace clarica {

/// The `Settings` of each policy that declares any.
template <class Prior, class Estimator, class Scales, class Noise>
struct PolicySettings {
  kit::SettingsOf<Prior> prior{};          ///< For the prior.
  kit::SettingsOf<Estimator> estimator{};  ///< For the estimator.
  kit::SettingsOf<Scales> scales{};        ///< For the scales.
  kit::SettingsOf<Noise> noise{};          ///< For the noise.
};

namespace detail {

/// `Setup::analyse`. Each copy has a basis of its own, so a policy may keep one.
template <class Basis>
class Analyser {
 public:
  Analyser(const Model& model, int rate)
      : model_(model), basis_(model, rate), energy_(basis_.layout().size) {}
  Analyser(const Analyser& other) : Analyser(other.model_, other.basis_.layout().sample_rate) {}
  Analyser(Analyser&&) noexcept = default;
  Analyser& operator=(const Analyser&) = delete;
  Analyser& operator=(Analyser&&) = delete;
  ~Analyser() = default;

  void operator()(ConstValues samples, Values coefficients) {
    basis_.analyse(samples, coefficients, Values(energy_.data(), coefficients.size()));
  }

 private:
  Model model_;
  mutable Basis basis_;
  std::vector<float> energy_;
};

/// Settles `Options::covariance`.
template <class Prior, class Estimator, class Scales, class Noise>
bool uses_full_covariance(const Layout& layout, Covariance covariance,
                          const PolicySettings<Prior, Estimator, Scales, Noise>& settings) {
  bool available = CorrelatedNoisePolicy<Noise>;
  if constexpr (requires { Noise::is_correlated(settings.noise); }) {
    available = Noise::is_correlated(settings.noise);
  }
  bool needed = false;
  if constexpr (requires { Estimator::needs_full_covariance(settings.estimator); }) {
    needed = Estimator::needs_full_covariance(settings.estimator);
  } else if constexpr (requires { Estimator::needs_full_covariance; }) {
    needed = Estimator::needs_full_covariance;
  }
  return available && (covariance == Covariance::automatic ? needed || layout.blocks() == 1
                                                           : covariance == Covariance::full);
}

/// What the policies of one stream are built from.
template <class Prior, class Basis>
Setup make_setup(const Model& model, const Layout& layout, bool full_covariance) {
  Setup setup{layout,
              model,
              full_covariance,
              model.basis().statistics,
              {},
              Analyser<Basis>(model, layout.sample_rate)};
  // Above the model's band, the speech is taken to stay as it is at the top of it.
  setup.statistics.resize(layout.size, ComponentStatistics(setup.statistics.back()));
  for (const ComponentStatistics& component : setup.statistics) {
    if constexpr (requires { Prior::deviation(component); }) {
      setup.deviation.push_back(Prior::deviation(component));
    } else {
      setup.deviation.push_back(component.rms);
    }
  }
  return setup;
}

}  // namespace detail
}  // namespace clarica
