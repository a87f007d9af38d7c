#include "recipe.hpp"

#include <stdexcept>
#include <utility>

namespace clarica::cli {
namespace {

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

EngineFactory::EngineFactory(Recipe recipe) : recipe_(std::move(recipe)) {
  try {
    factory_ = engine::make_factory({recipe_.preset,
                                     recipe_.prior,
                                     recipe_.estimator,
                                     recipe_.model,
                                     {},
                                     recipe_.neutral_scales});
  } catch (const ModelError& error) {
    if (error.cause() == ModelError::Cause::io) throw;
    const bool mismatched = error.cause() == ModelError::Cause::mismatched;
    throw FileError(recipe_.model,
                    error.what() + (mismatched ? " (with --preset " + recipe_.preset + ")" : ""));
  }
  if (recipe_.noise_sample.empty()) return;
  // A trial engine blames the right file, once, before any input is read.
  noise_ = read_noise(recipe_.noise_sample);
  try {
    static_cast<void>(make(noise_.sample_rate, 1));
  } catch (const std::exception& error) {
    throw FileError(recipe_.noise_sample, error.what());
  }
}

std::unique_ptr<Engine> EngineFactory::make(int sample_rate, std::size_t channels) const {
  if (!noise_.samples.empty() && noise_.sample_rate != sample_rate) {
    throw std::invalid_argument("its rate is " + std::to_string(sample_rate) +
                                " Hz, but that of the noise sample is " +
                                std::to_string(noise_.sample_rate) +
                                " Hz; take the sample from the same recording, or resample it");
  }
  return factory_->make({.sample_rate = sample_rate,
                         .channels = static_cast<int>(channels),
                         .link_channels = !recipe_.independent_channels,
                         .max_attenuation_db = recipe_.max_attenuation_db},
                        noise_.samples);
}

}  // namespace clarica::cli
