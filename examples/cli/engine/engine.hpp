#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "files/audio_sample.hpp"

// The library's enhancers, chosen at run time. This header keeps Eigen out of the commands.

namespace clarica {
class Model;
}  // namespace clarica

namespace clarica::cli {

inline constexpr auto preset_names =
    std::to_array<std::string_view>({"default", "light", "hong2004", "kong2004"});
inline constexpr auto prior_names = std::to_array<std::string_view>({"laplacian", "ggm"});
inline constexpr auto estimator_names =
    std::to_array<std::string_view>({"approximate-map", "iterative-thresholding", "ml-shrinkage"});

/// An enhancer in the words of the command line. What is empty is left as the preset has it.
struct Recipe {
  std::string preset = "default";
  std::string prior{};
  std::string estimator{};
  fs::path model{};
  fs::path noise_sample{};
  std::optional<float> max_attenuation_db{};
  bool independent_channels = false;
};

/// One enhancer, for one stream.
class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine(Engine&&) = delete;
  Engine& operator=(const Engine&) = delete;
  Engine& operator=(Engine&&) = delete;
  virtual ~Engine() = default;

  /// Whether `fit` has anything to do.
  [[nodiscard]] virtual bool learns_from_input() const = 0;

  /// Learns from a sample of the input, if the preset does so and was given no model.
  virtual void fit(std::span<const float> noisy) = 0;

  /// Enhances interleaved samples in place, delayed by `latency()` frames.
  virtual void process(std::span<float> samples) = 0;

  [[nodiscard]] virtual std::size_t latency() const = 0;

  /// Fits, and enhances a whole signal of one channel with no delay.
  std::vector<float> enhance(std::span<const float> noisy);
};

/// Reads a recipe's files once, and makes engines from it on any thread.
class EngineFactory {
 public:
  /// \throws FileError if the model or the noise sample cannot be read or used.
  explicit EngineFactory(Recipe recipe);

  /// \throws std::exception, with the cause, if the rate or the channels cannot be served.
  [[nodiscard]] std::unique_ptr<Engine> make(int sample_rate, std::size_t channels) const;

 private:
  Recipe recipe_;
  std::shared_ptr<const Model> model_;
  Audio noise_;
};

}  // namespace clarica::cli
