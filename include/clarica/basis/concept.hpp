#pragma once

#include <concepts>

#include "clarica/core/layout.hpp"
#include "clarica/model/model.hpp"

namespace clarica {

/// How a basis wants to be learned.
struct BasisTraining {
  bool orthogonalise = false;  ///< Replace each W by the nearest orthogonal matrix.
  bool normalise = false;      ///< Divide each training vector by about its own norm.
  bool sort = false;           ///< Order each block's atoms by their centre.
  bool from_input = false;     ///< Learn from the signal to be enhanced: see Enhancer::fit.
  bool remove_noise = true;    ///< After learning from noisy speech, take the noise off the scales.
  int most_iterations = 15000;  ///< When learning from the input.
};

/// A basis cuts frames, and takes them to coefficients and back.
///
/// - It is built from a model and a sample rate, and rejects a model that does not fit.
/// - `analyse(samples, coefficients, energy)` also gives each coefficient's pooled energy.
/// - `synthesise(coefficients, samples)` adds to `samples`; overlapping frames sum to the input.
/// - `default_model(rate)` serves when the caller has none. Training starts from
///   `untrained(rate)`, whose blocks are orthogonal, and follows `training`.
template <class T>
concept BasisPolicy = std::movable<T> && std::constructible_from<T, const Model&, int> &&
                      requires(T basis, ConstValues in, Values out, int rate) {
                        { basis.layout() } -> std::convertible_to<Layout>;
                        basis.analyse(in, out, out);
                        basis.synthesise(in, out);
                        { T::default_model(rate) } -> std::convertible_to<Model>;
                        { T::untrained(rate) } -> std::convertible_to<LearnedBasis>;
                        { T::training } -> std::convertible_to<BasisTraining>;
                      };

}  // namespace clarica
