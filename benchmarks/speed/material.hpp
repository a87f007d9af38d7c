#pragma once

#include <string>
#include <vector>

namespace clarica::speed {

/// What the benchmarks work on: speech, and noise 5 dB under it, at 16 kHz.
struct Material {
  /// Without a file, the speech is the bundled clip and the noise a generated rumble.
  Material(const std::string& speech_file, const std::string& noise_file);

  /// Their sum, repeated to this length, at any rate.
  [[nodiscard]] std::vector<float> noisy(int sample_rate, double seconds) const;

  std::vector<float> speech;
  std::vector<float> noise;
};

void register_streaming(const Material& material);
void register_interfaces(const Material& material);
void register_estimators(const Material& material);

/// With a `frames_file`, also writes the frames that are trained on, as raw floats.
void register_training(const Material& material, const std::string& frames_file);

}  // namespace clarica::speed
