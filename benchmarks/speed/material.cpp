#include "material.hpp"

#include <clarica/core/random.hpp>
#include <clarica/core/resample.hpp>
#include <clarica/evaluation/mix.hpp>
#include <cstddef>

#include "files/audio_sample.hpp"

namespace clarica::speed {
namespace {

std::vector<float> read_at_16_khz(const std::string& file) {
  cli::AudioReader reader(file);
  const cli::Audio audio = cli::read_sample(reader, 1U << 22U, 1U << 16U);
  return detail::resample(audio.mono(), audio.sample_rate, 16000);
}

std::vector<float> rumble(std::size_t length) {
  detail::Random random(1);
  std::vector<float> samples(length);
  float state = 0;
  for (float& x : samples) x = state = 0.98F * state + random.normal();
  return samples;
}

}  // namespace

Material::Material(const std::string& speech_file, const std::string& noise_file)
    : speech(read_at_16_khz(speech_file.empty() ? CLARICA_CLIP : speech_file)),
      noise(mix_at_snr(
          speech, noise_file.empty() ? rumble(speech.size()) : read_at_16_khz(noise_file), 5)) {
  for (std::size_t n = 0; n < noise.size(); ++n) noise[n] -= speech[n];
}

std::vector<float> Material::noisy(int sample_rate, double seconds) const {
  std::vector<float> once = speech;
  for (std::size_t n = 0; n < once.size(); ++n) once[n] += noise[n];
  once = detail::resample(once, 16000, sample_rate);
  std::vector<float> signal(static_cast<std::size_t>(seconds * sample_rate));
  for (std::size_t n = 0; n < signal.size(); ++n) signal[n] = once[n % once.size()];
  return signal;
}

}  // namespace clarica::speed
