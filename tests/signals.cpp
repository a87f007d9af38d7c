#include "signals.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <numbers>
#include <numeric>
#include <stdexcept>

#include "clarica/core/random.hpp"
#include "clarica/core/resample.hpp"

namespace clarica::test {

Signal read_wav(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file.ignore(44)) throw std::runtime_error("cannot read " + path);
  Signal samples;
  for (std::array<char, 2> bytes{}; file.read(bytes.data(), 2);) {
    const int value =
        static_cast<signed char>(bytes[1]) * 256 + static_cast<unsigned char>(bytes[0]);
    samples.push_back(static_cast<float>(value) / 32768);
  }
  return samples;
}

Signal speech(int sample_rate) {
  Signal samples = read_wav(CLARICA_SOURCE_DIR "/examples/data/speech.wav");
  Values values(samples.data(), std::ssize(samples));
  values -= values.mean();
  return detail::resample(samples, 16000, sample_rate);
}

Signal white_noise(std::size_t length, float rms, std::uint64_t seed) {
  detail::Random random(seed);
  Signal noise(length);
  for (float& x : noise) x = rms * random.normal();
  return noise;
}

Signal brown_noise(std::size_t length, float level, std::uint64_t seed) {
  Signal noise = white_noise(length, 1, seed);
  for (std::size_t n = 1; n < length; ++n) noise[n] += 0.95F * noise[n - 1];
  return scaled(noise, level / rms(noise));
}

Signal tone(std::size_t length, float cycles_per_sample, float amplitude) {
  Signal signal(length);
  for (std::size_t n = 0; n < length; ++n) {
    const double phase = 2 * std::numbers::pi * cycles_per_sample * static_cast<double>(n);
    signal[n] = amplitude * static_cast<float>(std::sin(phase));
  }
  return signal;
}

Signal sung_note(std::size_t length, float hertz, float vibrato, int sample_rate) {
  const auto formants = [](double f) {
    double gain = 0;
    for (const auto& [centre, width, height] :
         {std::array{750.0, 110.0, 1.0}, {1200, 130, 0.6}, {2800, 200, 0.2}}) {
      gain += height / std::hypot(1, (f - centre) / width);
    }
    return gain / (1 + f / 1500);
  };
  detail::Random random(1);
  Signal note(length);
  double phase = 0;
  double jitter = 0;
  for (std::size_t n = 0; n < length; ++n) {
    const double t = static_cast<double>(n) / sample_rate;
    jitter += 100.0 / sample_rate * (2 * random.normal() - jitter);
    const double pitch =
        hertz * (1 + vibrato * (std::sin(2 * std::numbers::pi * 5.5 * t) + jitter));
    phase += 2 * std::numbers::pi * pitch / sample_rate;
    for (int k = 1; static_cast<float>(k) * hertz < 3800; ++k) {
      note[n] +=
          static_cast<float>(std::min(t / 0.04, 1.0) * formants(k * pitch) * std::sin(k * phase));
    }
  }
  return scaled(note, 0.1F / rms(note));
}

Signal noisy_speech(float seconds, int sample_rate) {
  Signal clean = speech(sample_rate);
  const float level = 0.56F * rms(clean);
  clean.resize(static_cast<std::size_t>(seconds * static_cast<float>(sample_rate)));
  return sum(clean, white_noise(clean.size(), level));
}

Signal sum(View a, View b) {
  Signal result(a.begin(), a.end());
  for (std::size_t n = 0; n < std::min(a.size(), b.size()); ++n) result[n] += b[n];
  return result;
}

Signal scaled(View signal, float factor) {
  Signal result(signal.begin(), signal.end());
  for (float& x : result) x *= factor;
  return result;
}

Signal joined(std::initializer_list<View> parts) {
  Signal result;
  for (const View part : parts) result.insert(result.end(), part.begin(), part.end());
  return result;
}

Signal interleaved(const std::vector<Signal>& channels) {
  Signal result;
  for (std::size_t n = 0; n < channels[0].size(); ++n) {
    for (const Signal& channel : channels) result.push_back(channel[n]);
  }
  return result;
}

Signal channel_of(View signal, std::size_t channel, std::size_t channels) {
  Signal result;
  for (std::size_t n = channel; n < signal.size(); n += channels) result.push_back(signal[n]);
  return result;
}

View seconds(View signal, double from, double to) {
  const auto first = static_cast<std::size_t>(from * 16000);
  const auto end = static_cast<std::size_t>(to * 16000);
  if (end > signal.size()) throw std::out_of_range("the signal is shorter than that");
  return signal.subspan(first, end - first);
}

float rms(View signal) {
  double energy = 0;
  for (const double x : signal) energy += x * x;
  return static_cast<float>(std::sqrt(energy / static_cast<double>(signal.size())));
}

double ratio_db(View a, View b) { return 20 * std::log10(double{rms(a)} / rms(b)); }

double agreement_db(View reference, View other) {
  if (reference.size() != other.size()) throw std::invalid_argument("the lengths differ");
  const double ratio = ratio_db(reference, sum(reference, scaled(other, -1)));
  return std::isinf(ratio) && ratio > 0 ? 300 : ratio;
}

double gain_of(View reference, View other) {
  return std::inner_product(reference.begin(), reference.end(), other.begin(), 0.0) /
         std::inner_product(reference.begin(), reference.end(), reference.begin(), 0.0);
}

bool all_finite(View signal) {
  return std::ranges::all_of(signal, [](float x) { return std::isfinite(x); });
}

}  // namespace clarica::test
