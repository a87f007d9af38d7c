#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "clarica/core/resample.hpp"
#include "clarica/network_training/synthetic_strikes.hpp"
#include "clarica/network_training/voice_effects.hpp"
#include "presets.hpp"

// Each kind of sound that a denoiser is apt to get wrong, against both networks.

namespace clarica::test {
namespace {

/// How much of a sound is left, in dB, when it follows some seconds of noise this far under it.
template <class E>
double kept_db(const Signal& sound, float snr_db, int rate = 16000, std::size_t pause_seconds = 2) {
  const Signal clean = joined({Signal(pause_seconds * rate), sound});
  const Signal noisy =
      sum(clean, brown_noise(clean.size(), rms(sound) * std::pow(10.0F, -snr_db / 20)));
  return 20 * std::log10(gain_of(clean, denoised<E>(noisy, {.sample_rate = rate})));
}

/// The part of a signal at 48 kHz that lies over this frequency.
Signal over(int hertz, const Signal& signal) {
  const Signal low =
      detail::resample(detail::resample(signal, 48000, 2 * hertz, 32, 9), 2 * hertz, 48000, 32, 9);
  return sum(signal, scaled(low, -1));
}

/// An /s/ of 0.15 s, at 48 kHz.
Signal sibilant(float level) {
  Signal sound = over(4000, detail::resample(white_noise(4800, level, 5), 32000, 48000));
  for (std::size_t n = 0; n < sound.size(); ++n)
    sound[n] *= std::sin(3.14F * static_cast<float>(n) / 7200);
  return sound;
}

/// Three seconds at 16 kHz of a buzz with vibrato and a little breath, through four resonances.
Signal held_vowel(double hertz, const std::array<double, 4>& formants) {
  constexpr double radians = 2 * std::numbers::pi / 16000;
  Signal sound = white_noise(48000, 0.02F, 3);
  double phase = 0;
  for (std::size_t n = 0; n < sound.size(); ++n) {
    const auto time = static_cast<double>(n);
    phase += radians * hertz * (1 + 0.02 * std::sin(5.5 * radians * time));
    for (int k = 1; k * hertz < 7000; ++k)
      sound[n] += static_cast<float>(std::min(time / 800, 1.0) * std::sin(k * phase) / k);
  }
  for (const double centre : formants) {
    const double pole = std::exp(-radians * (30 + 0.02 * centre));
    const double turn = 2 * pole * std::cos(radians * centre);
    std::array<double, 2> past{};
    for (float& sample : sound) {
      past = {sample + turn * past[0] - pole * pole * past[1], past[0]};
      sample = static_cast<float>((1 - turn + pole * pole) * past[0]);
    }
  }
  return sound;
}

template <class Effect>
Signal speech_after(Effect effect) {
  const Signal clip = speech();
  detail::Signal voice(clip.begin(), clip.begin() + 48000);
  detail::Take take{16000, 48000, detail::Random(1)};
  effect(voice, take);
  return {voice.begin(), voice.end()};
}

}  // namespace

TEST_CASE_TEMPLATE("held notes are kept, from a bass to a scream", E, Enhancer<>, StudioEnhancer) {
  for (const auto& formants : {std::array{700.0, 1150.0, 2600.0, 3400.0},
                               {300.0, 2200.0, 2900.0, 3600.0},
                               {330.0, 800.0, 2400.0, 3300.0}}) {
    for (const double hertz : {110.0, 260.0, 450.0, 700.0}) {
      CAPTURE(formants[1]);
      CAPTURE(hertz);
      CHECK(kept_db<E>(held_vowel(hertz, formants), 20) > -1);
    }
  }
  for (const float hertz : {110.0F, 260.0F, 1000.0F}) {  // With no breath at all.
    CAPTURE(hertz);
    CHECK(kept_db<E>(sung_note(48000, hertz, 0.02F, 16000), 20) > -1);
  }
}

TEST_CASE_TEMPLATE("high voices, whispers, keypad tones and far talkers are kept", E, Enhancer<>,
                   StudioEnhancer) {
  CHECK(kept_db<E>(speech(7000), 15) > -1);  // Over twice as high and as fast.
  CHECK(kept_db<E>(speech_after(detail::whisper), 15) > -1.5);
  Signal keys;
  for (const float low : {697.0F, 941.0F, 770.0F, 852.0F}) {
    keys = joined(
        {keys, sum(tone(2400, low / 16000, 1), tone(2400, 1336.0F / 16000, 1)), Signal(1600)});
  }
  CHECK(kept_db<E>(keys, 20) > -1);
  Signal room = white_noise(12000, 1);
  for (std::size_t n = 0; n < room.size(); ++n) room[n] *= std::exp(-static_cast<float>(n) / 2000);
  CHECK(kept_db<E>(speech_after([&](auto& voice, auto&) {
                     detail::convolve(voice, {room.begin(), room.end()});
                   }),
                   20) > -1);
}

TEST_CASE_TEMPLATE("with no noise, unbroken song, a clipped voice and two talkers pass", E,
                   Enhancer<>, StudioEnhancer) {
  const auto level_db = [](const Signal& voice) {
    return 20 * std::log10(gain_of(voice, denoised<E>(voice)));
  };
  Signal song;
  for (const double hertz : {330.0, 392.0, 523.0})
    song = joined({song, held_vowel(hertz, {700, 1150, 2600, 3400})});
  CHECK(level_db(song) > -1);

  const Signal clip = speech();
  Signal clipped = clip;
  const float ceiling = rms(clip);
  for (float& sample : clipped) sample = std::clamp(sample, -ceiling, ceiling);
  CHECK(level_db(clipped) > -1);
  CHECK(level_db(sum(speech(11000), seconds(clip, 1, 7))) > -2);
}

TEST_CASE_TEMPLATE("a talker who turns much quieter is kept", E, Enhancer<>, StudioEnhancer) {
  const Signal clip = speech();
  const Signal clean = joined({seconds(clip, 0, 3), scaled(seconds(clip, 3, 6), 0.1F)});
  const Signal output = denoised<E>(sum(clean, brown_noise(clean.size(), 0.01F * rms(clip))));
  CHECK(gain_of(seconds(clean, 3, 6), seconds(output, 3, 6)) > 0.88);
}

TEST_CASE_TEMPLATE(
    "a sibilant is kept after a long pause, and over 9 kHz when the noise lies lower", E,
    Enhancer<>, StudioEnhancer) {
  const Signal clip = speech(48000);
  const View words = View(clip).subspan(12000, 48000);
  const Signal s = sibilant(0.6F * rms(clip));
  CHECK(kept_db<E>(s, 30, 48000, 4) > -3);

  const Signal clean = joined({words, s, words, s});
  const Signal dull =
      detail::resample(white_noise(clean.size() / 4, 0.3F * rms(clip)), 12000, 48000);
  const Signal output = denoised<E>(sum(clean, dull), {.sample_rate = 48000});
  CHECK(gain_of(over(9000, clean), over(9000, output)) > 0.8);
}

TEST_CASE_TEMPLATE("knocks go, and so does a whistle over the voice's band", E, Enhancer<>,
                   StudioEnhancer) {
  const Signal clip = speech(48000);
  const Signal clean = joined({View(clip).first(96000), Signal(96000)});
  const auto fall_db = [&](const Signal& noise) {
    const Signal noisy = sum(sum(clean, noise), white_noise(clean.size(), 0.01F * rms(clip)));
    return ratio_db(noise, sum(denoised<E>(noisy, {.sample_rate = 48000}), scaled(clean, -1)));
  };
  for (int seed = 1; seed <= 12; ++seed) {
    CAPTURE(seed);
    detail::Take take{48000, 96000, detail::Random(seed)};
    detail::Signal knocks = detail::knocks(take);
    detail::set_rms(knocks, 0.6F * rms(clip));
    CHECK(fall_db(joined({Signal(96000), knocks})) > 10);
  }
  CHECK(fall_db(joined({Signal(24000), tone(24000, 0.27F, rms(clip)), Signal(144000)})) > 10);
}

}  // namespace clarica::test
