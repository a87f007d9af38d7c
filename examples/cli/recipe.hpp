#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include "engine/engine.hpp"
#include "files/audio_sample.hpp"

namespace clarica::cli {

using engine::Engine, engine::estimator_names, engine::preset_names, engine::prior_names;

/// An enhancer in the words of the command line. What is empty is left as the preset has it.
struct Recipe {
  std::string preset = "default";
  std::string prior{};
  std::string estimator{};
  fs::path model{};
  fs::path noise_sample{};
  std::optional<float> max_attenuation_db{};
  bool independent_channels = false;
  bool neutral_scales = false;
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
  std::shared_ptr<const engine::Factory> factory_;
  Audio noise_;
};

}  // namespace clarica::cli
