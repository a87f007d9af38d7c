#include "clip.hpp"

#include <clarica/evaluation/mix.hpp>
#include <clarica/evaluation/snr.hpp>
#include <print>
#include <random>
#include <sndfile.hh>
#include <stdexcept>

namespace {

std::vector<float> white_noise(std::size_t length) {
  std::minstd_rand generator(1);
  std::normal_distribution<float> normal;
  std::vector<float> noise(length);
  for (float& sample : noise) sample = normal(generator);
  return noise;
}

}  // namespace

Clip Clip::load() {
  SndfileHandle file(CLARICA_CLIP_PATH);
  std::vector<float> clean(file.frames());
  if (file.error() != 0 || file.read(clean.data(), file.frames()) != file.frames()) {
    throw std::runtime_error(std::string("cannot read " CLARICA_CLIP_PATH ": ") + file.strError());
  }
  return {file.samplerate(), clean, clarica::mix_at_snr(clean, white_noise(clean.size()), 5)};
}

bool Clip::report(std::string_view name, std::span<const float> enhanced) const {
  const double before = clarica::snr(clean, noisy);
  const double after = clarica::snr(clean, enhanced);
  std::println("{}: SNR {:.1f} dB before, {:.1f} dB after", name, before, after);
  return after >= before + 3;
}

void Clip::write(const std::filesystem::path& path, std::span<const float> samples) const {
  SndfileHandle file(path.string(), SFM_WRITE, SF_FORMAT_WAV | SF_FORMAT_PCM_16, 1, sample_rate);
  file.command(SFC_SET_CLIPPING, nullptr, SF_TRUE);
  if (file.error() != 0 || file.write(samples.data(), std::ssize(samples)) != std::ssize(samples)) {
    throw std::runtime_error("cannot write " + path.string() + ": " + file.strError());
  }
}
