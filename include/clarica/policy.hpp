#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <vector>

#include "clarica/core/layout.hpp"
#include "clarica/model/model.hpp"

namespace clarica {

/// What a policy may ask for in its constructor, where it allocates all that it will need.
/// The policy copies what it keeps.
struct Setup {
  Layout layout;  ///< Frames and blocks of this stream.
  Model model;    ///< The model in use.
  /// Whether the estimator will be given the noise's correlation within each block.
  bool full_covariance = false;
  /// What training found for each coefficient, in speech of unit power.
  std::vector<ComponentStatistics> statistics;
  /// The standard deviation that the prior derives from each of those statistics.
  std::vector<float> deviation;
  /// Takes one frame of samples to its coefficients. A copy works on its own, and never allocates.
  std::function<void(ConstValues samples, Values coefficients)> analyse;
};

/// One frame of one channel, as the noise and scales policies see it.
///
/// The memory behind `energy` and `coefficients`, and behind the views passed along with a frame,
/// runs on to whole Lanes. A policy that works 16 values at a time may read that padding, and write
/// any positive values to that of its outputs.
struct Frame {
  ConstValues energy;     ///< Each coefficient's energy, pooled by the basis. Always positive.
  Channels coefficients;  ///< The noisy coefficients.
  Channels samples;       ///< The samples that they came from, before any window.
  /// The index of the frame's middle sample, counted from the last reset.
  std::int64_t position = 0;
  /// 1, or less if the frame may be a click: what to scale its energy by in a long running mean.
  float weight = 1;
  /// How many of the lowest coefficients, at most 16, are known to hold no speech.
  Index speechless = 0;
};

/// The settings of a policy that declares no `Settings`.
struct NoSettings {
  bool unused = false;  ///< GCC takes an aggregate of empty members for uninitialised.
};

namespace detail {

template <class Policy>
concept HasSettings = requires { typename Policy::Settings; };

template <class Policy>
struct SettingsTrait {
  using Type = NoSettings;
};

template <HasSettings Policy>
struct SettingsTrait<Policy> {
  using Type = Policy::Settings;
};

}  // namespace detail

/// A policy that declares `Settings` is built from (Setup, Settings). Any other is built from
/// (Setup), or from nothing.
template <class T>
concept BuildsFromSetup =
    std::movable<T> && (std::constructible_from<T, const Setup&, const typename T::Settings&> ||
                        (!detail::HasSettings<T> && (std::constructible_from<T, const Setup&> ||
                                                     std::default_initializable<T>)));

namespace kit {

/// A policy's `Settings`, or NoSettings.
template <class Policy>
using SettingsOf = detail::SettingsTrait<Policy>::Type;

/// Builds a policy as an enhancer does, for one that wraps another.
template <BuildsFromSetup Policy>
Policy make_policy(const Setup& setup, const SettingsOf<Policy>& settings) {
  if constexpr (detail::HasSettings<Policy>) {
    return Policy(setup, settings);
  } else if constexpr (std::constructible_from<Policy, const Setup&>) {
    return Policy(setup);
  } else {
    return Policy{};
  }
}

}  // namespace kit
}  // namespace clarica
