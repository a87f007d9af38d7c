#pragma once

#include <array>
#include <clarica/model/error.hpp>
#include <clarica/options.hpp>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/variants.hpp"

// The library's enhancers, chosen at run time. This header keeps Eigen out of all that uses them.

namespace clarica::engine {

inline constexpr auto preset_names =
    std::to_array<std::string_view>({"default", "studio", "light", "hong2004", "kong2004"});
inline constexpr auto prior_names = std::to_array<std::string_view>({"laplacian", "ggm"});
inline constexpr auto estimator_names =
    std::to_array<std::string_view>({"approximate-map", "iterative-thresholding", "ml-shrinkage"});

/// An enhancer by name. What is empty is left as the preset has it.
struct Choice {
  std::string preset = "default";
  std::string prior{};
  std::string estimator{};
  std::filesystem::path model_file{};
  std::optional<std::span<const std::uint8_t>> model_bytes{};  ///< In place of a file.
  bool neutral_scales = false;  ///< For tracked scales: see `fair_entrant`.
};

/// One enhancer, for one stream. The members are those of `Enhancer`.
class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  virtual void process(std::span<const float> in, std::span<float> out) noexcept = 0;
  virtual void process(std::span<const std::int16_t> in, std::span<std::int16_t> out) noexcept = 0;
  virtual void process_planar(std::span<const std::span<const float>> in,
                              std::span<const std::span<float>> out) noexcept = 0;
  virtual std::vector<float> enhance(std::span<const float> noisy) = 0;
  virtual void reset() noexcept = 0;
  virtual void set_max_attenuation_db(float decibels) noexcept = 0;
  [[nodiscard]] virtual float max_attenuation_db() const noexcept = 0;
  [[nodiscard]] virtual float voice_probability() const noexcept = 0;
  [[nodiscard]] virtual std::size_t latency() const noexcept = 0;

  /// Whether `fit` has anything to do.
  [[nodiscard]] virtual bool learns_from_input() const noexcept = 0;

  /// Learns from a sample of the input, if the preset does so and was given no model.
  virtual void fit(std::span<const float> noisy) = 0;
};

/// Makes engines of one choice, on any thread. They share its model.
class Factory {
 public:
  Factory() = default;
  Factory(const Factory&) = delete;
  Factory& operator=(const Factory&) = delete;
  virtual ~Factory() = default;

  /// A sample of the noise, if there is one, takes the place of the preset's noise policy.
  /// \throws std::invalid_argument or ModelError, as an enhancer's constructor does.
  [[nodiscard]] virtual std::unique_ptr<Engine> make(const Options& options,
                                                     std::span<const float> noise) const = 0;
};

/// The studio preset's model. All variants share this copy.
std::span<const std::uint8_t> studio_model_bytes();

CLARICA_DECLARE_VARIANTS(std::unique_ptr<Factory> make_factory(const Choice& choice))

/// A factory whose engines use the widest vectors that this processor has.
/// \throws std::invalid_argument if a name is unknown.
/// \throws ModelError if the model cannot be read, or does not fit the preset.
inline std::unique_ptr<Factory> make_factory(const Choice& choice) {
  return CLARICA_BEST_VARIANT(make_factory)(choice);
}

}  // namespace clarica::engine
