#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "clarica/core/dct.hpp"
#include "clarica/network_training/effects.hpp"

// What people send through a denoiser, and read speech lacks.

namespace clarica::detail {

/// The quietest moment within 0.4 s of a random one: a gap between words, if there is any.
inline Index quiet_moment(const Signal& voice, Take& take) {
  const Index window = take.samples(0.02F);
  const Index start = take.random.below(take.length - window);
  Index quietest = start;
  float least = 1e30F;
  for (Index n = start; n < std::min(start + 40 * window, take.length - window); n += window / 2) {
    const float energy = dot(&voice[n], &voice[n], window);
    if (energy >= least) continue;
    least = energy;
    quietest = n;
  }
  return quietest + window / 2;
}

/// Where the strongest hiss begins. Few phrases open with one, and alone it is much like noise.
inline Index sibilant_onset(const Signal& voice, const Take& take) {
  Signal high = voice;
  Filter(3500 / take.rate, 1.4F, 0, 0, 1).apply(high);
  const Index window = take.samples(0.01F);
  Eigen::ArrayXf hiss(take.length / window);
  for (Index t = 0, n = 0; t < hiss.size(); ++t, n += window) {
    hiss[t] = dot(&high[n], &high[n], window) - 0.3F * dot(&voice[n], &voice[n], window);
  }
  Index t = 0;
  const float peak = hiss.segment(1, hiss.size() - 2).maxCoeff(&t);
  while (t > 0 && hiss[t] > 0.03F * peak) --t;
  return (t + 1) * window;
}

/// Puts a pause before a word or a sibilant. With `opening`, all before the pause goes too.
inline void insert_pause(Signal& voice, float seconds, bool opening, Take& take) {
  const Index at =
      take.random.chance(0.3F) ? sibilant_onset(voice, take) : quiet_moment(voice, take);
  const Index fade = take.samples(0.008F);
  view(voice).segment(at - fade, fade) *= Eigen::ArrayXf::LinSpaced(fade, 1, 0);
  view(voice).segment(at, fade) *= Eigen::ArrayXf::LinSpaced(fade, 0, 1);
  if (opening) std::rotate(voice.begin(), voice.begin() + at, voice.end());
  voice.insert(voice.begin() + (opening ? 0 : at), take.samples(seconds), 0.0F);
  voice.resize(take.length);
}

/// Turns down a recording's own noise in its pauses, which the network would learn to keep as a
/// haze.
inline void quieten_pauses(Signal& voice, const Take& take) {
  const Index step = take.samples(0.01F);
  Signal powers(take.length / step);
  for (Index t = 0; t < std::ssize(powers); ++t)
    powers[t] = dot(&voice[t * step], &voice[t * step], step);
  Signal sorted = powers;
  std::sort(sorted.begin(), sorted.end());
  // A held note has no pauses, and its quietest moments are not noise.
  const float floor = std::min(sorted[sorted.size() / 10], 1e-3F * view(powers).mean()) + 1e-20F;
  float from = 1;
  for (Index t = 0; t < std::ssize(powers); ++t) {
    const float near = *std::max_element(powers.begin() + std::max<Index>(t - 2, 0),
                                         powers.begin() + std::min(t + 3, std::ssize(powers)));
    const float to = 0.05F + 0.95F / (1 + std::pow(std::min(4 * floor / near, 100.0F), 2.0F));
    view(voice).segment(t * step, step) *= Eigen::ArrayXf::LinSpaced(step, from, to);
    from = to;
  }
}

/// The talker turns away, comes closer or shouts.
inline void jump_in_level(Signal& voice, Take& take) {
  const Index at = quiet_moment(voice, take);
  const float drop = from_decibels(take.random.uniform(-18, -4));
  (take.random.chance(0.5F) ? view(voice).head(at) : view(voice).tail(take.length - at)) *= drop;
}

/// A recorder that overloads, or a compressor. The level is left to the caller.
inline void limit_peaks(Signal& voice, Take& take) {
  const float limit = rms_of(voice) * take.random.log_uniform(0.6F, 3);
  if (take.random.chance(0.5F)) {
    view(voice) = view(voice).min(limit).max(-limit);
    return;
  }
  Filter power(take.random.log_uniform(2, 20) / take.rate, 2, 1, 0, 0);
  for (float& x : voice) x /= limit / 3 + std::sqrt(std::abs(power(x * x)));
}

/// Noise under the voice's own formants, without its lowest ones.
inline void whisper(Signal& voice, Take& take) {
  const Index size = padded(take.samples(0.016F));
  const Dct dct(size);
  std::vector<Lanes> scratch = dct.make_scratch();
  const Eigen::ArrayXf window = sine_window(size);
  const Eigen::ArrayXf over_corner =
      Eigen::ArrayXf::LinSpaced(size, 0, take.rate / 2 / take.random.uniform(400, 1100)).pow(3);
  const Eigen::ArrayXf tilt = over_corner / (1 + over_corner);
  Signal result(voice.size());
  Eigen::ArrayXf x(size);
  Eigen::ArrayXf energy(size);
  for (Index first = 0; first + size <= take.length; first += size / 2) {
    x = window * view(voice).segment(first, size);
    dct.forward(x.data(), x.data(), energy.data(), size, scratch);
    energy = x.square() + energy.square();
    // Smoothing up and down the spectrum takes out the harmonics.
    for (Index i = 1; i < size; ++i) energy[i] += 0.7F * (energy[i - 1] - energy[i]) + 1e-20F;
    for (Index i = size - 2; i >= 0; --i) energy[i] += 0.7F * (energy[i + 1] - energy[i]);
    for (float& value : x) value = take.random.uniform(-1, 1) + take.random.uniform(-1, 1);
    x *= tilt * energy.sqrt();
    dct.inverse(x.data(), scratch);
    view(result).segment(first, size) += window * x;
  }
  voice = std::move(result);
}

/// Puts a held vowel in place of part of the voice, since recorded singers are few and mostly high.
/// Its pitch always wavers, which is all that tells it from an instrument.
inline void hold_note(Signal& voice, Take& take) {
  constexpr float pi = std::numbers::pi_v<float>;
  Random& random = take.random;
  const Index at = random.chance(0.4F) ? 0 : quiet_moment(voice, take);
  Signal note(std::min(take.samples(random.uniform(1, 6)), take.length - at));
  const float pitch = random.log_uniform(80, 900) / take.rate;
  const float vibrato = random.log_uniform(0.004F, 0.04F);
  const float vibrato_step = 2 * pi * random.uniform(4, 7) / take.rate;
  const float breath = random.log_uniform(0.001F, 0.3F);
  const float harmonics = std::floor(random.uniform(0.2F, 0.45F) / pitch);
  Filter drift(random.log_uniform(3, 30) / take.rate, 2, 1, 0, 0);
  Filter glottis(pitch * random.log_uniform(1, 4), 2, 1, 0.5F, 0);
  float phase = 0.5F;
  for (Index n = 0; n < std::ssize(note); ++n) {
    const auto time = static_cast<float>(n);
    phase +=
        pitch * (1 + vibrato * std::sin(vibrato_step * time) + drift(random.uniform(-0.4F, 0.4F)));
    if (phase >= 0.5F) phase -= 1;
    const float half = pi * std::max(std::abs(phase), 1e-6F);
    const float pulses = std::sin((2 * harmonics + 1) * half) / std::sin(half) - 1;
    const float fade = std::min({time, static_cast<float>(note.size()) - time, 0.05F * take.rate});
    note[n] = fade * glottis(pulses + breath * random.uniform(-9, 9));
  }
  for (const Range formant : {Range{280, 900}, {900, 2300}, {2300, 3000}, {3000, 3700}}) {
    const float hertz = random.log_uniform(formant.low, formant.high);
    const float damping = random.log_uniform(0.5F, 2) * (80 / hertz + 0.04F);
    // Each is a resonance with a floor, so the next still has something to raise.
    Filter{hertz / take.rate, damping, 1, 0, random.log_uniform(0.02F, 0.6F)}.apply(note);
  }
  set_rms(note, rms_of(voice) * random.log_uniform(0.6F, 2.5F));
  view(voice).segment(at, std::ssize(note)) = view(note);
}

/// Puts some presses of a telephone's keys (ITU-T Q.23) in place of the voice.
inline void press_keys(Signal& voice, Take& take) {
  constexpr std::array<float, 4> rows{697, 770, 852, 941};
  constexpr std::array<float, 4> columns{1209, 1336, 1477, 1633};
  Random& random = take.random;
  const float level = random.log_uniform(0.4F, 2);
  const float press = random.log_uniform(0.06F, 0.35F);
  const float gap = random.log_uniform(0.05F, 0.4F);
  Index at = random.chance(0.5F) ? 0 : quiet_moment(voice, take);
  const Index end = std::min(at + take.samples(random.uniform(1.5F, 5)), take.length);
  view(voice).segment(at, end - at).setZero();
  for (at += take.samples(gap); at < end; at += take.samples(press + gap)) {
    const Index count = std::min(take.samples(press), end - at);
    const auto turns = Eigen::ArrayXf::LinSpaced(count, 0, static_cast<float>(count - 1)) *
                       (2 * std::numbers::pi_v<float> / take.rate);
    const float low = rows[random.below(4)];
    const float high = columns[random.below(4)];
    view(voice).segment(at, count) = level * ((low * turns).sin() + (high * turns).sin());
  }
}

}  // namespace clarica::detail
