#pragma once

#include <algorithm>
#include <functional>
#include <utility>

#include "clarica/learning/corpus.hpp"
#include "clarica/learning/effects.hpp"
#include "clarica/learning/synthetic_noise.hpp"
#include "clarica/network/predictor.hpp"

namespace clarica::detail {

/// A training example at 16 kHz. Its speech, if it has any, has unit power.
struct Scene {
  Signal clean;
  Signal noisy;
  Index bins = net::bins;  // Fewer when it stands for a stream at a lower sample rate.
};

/// Mixes scenes on the fly, each unlike any other, since the recordings alone are soon memorised.
class SceneMixer {
 public:
  SceneMixer(const Corpus& speech, const Corpus& noise, Corpus::Part part)
      : speech_(&speech), noise_(&noise), part_(part) {}

  /// `length` must be whole Lanes.
  [[nodiscard]] Scene mix(Index length, Random random) const {
    Scene scene{.clean = draw_speech(length, random), .noisy = draw_noise(length, random)};
    if (random.chance(0.45F)) {
      Signal second = draw_noise(length, random);
      view(scene.noisy) += from_decibels(random.uniform(-20, 0)) * view(second);
    }
    if (random.chance(0.12F)) change_suddenly(scene.noisy, random);
    // Lossy codecs take infrasound out of training audio, though real recordings are full of it.
    // It is noise, except when it is all that an otherwise clean recording has.
    const bool nearly_clean = random.chance(0.12F);
    const float snr_db = nearly_clean ? random.uniform(22, 60) : random.uniform(-4, 22);
    if (snr_db > 33 && random.chance(0.7F)) add_infrasound(scene.clean, {-25, -5}, random);
    if (!nearly_clean && random.chance(0.35F)) add_infrasound(scene.noisy, {-15, 9}, random);
    if (random.chance(0.08F)) limit_band(scene, random);
    set_rms(scene.clean, 1);
    set_rms(scene.noisy, from_decibels(-snr_db));
    if (!nearly_clean && random.chance(0.2F)) delay_speech(scene.clean, random);
    // The faint floor stands for the pipeline, which keeps digital silence from the network.
    for (Index n = 0; n < length; ++n)
      scene.noisy[n] += scene.clean[n] + random.uniform(-1e-5F, 1e-5F);
    return scene;
  }

 private:
  Signal draw_speech(Index length, Random& random) const {
    Signal speech = speech_->draw(part_, length, 0.17F, random);
    equalise(speech, 4.5F, random);
    // A small room is part of the voice, and is to be kept.
    if (random.chance(0.15F)) reverberate(speech, {0.1F, 0.5F}, {-20, -3}, random);
    return speech;
  }

  Signal babble(Index length, Random& random) const {
    Signal voices(padded(length * 5 / 4));
    for (auto talkers = 3 + random.below(10); talkers > 0; --talkers) {
      Signal voice = speech_->draw(part_, std::ssize(voices), 0, random);
      view(voices) += from_decibels(random.uniform(-8, 0)) * view(voice);
    }
    reverberate(voices, {0.2F, 1}, {-6, 10}, random);
    Signal noise(length);
    full_band_.read(voices, 0, random.log_uniform(0.85F, 1.25F), noise);
    return noise;
  }

  Signal draw_source(Index length, Random& random) const {
    const float kind = random.uniform();
    if (kind < 0.14F) return babble(length, random);
    if (kind < 0.24F) return tonal_noise(length, random);
    if (kind < 0.36F) return coloured_noise(length, random);
    return noise_->draw(part_, length, 0.35F, random);
  }

  /// Of unit power.
  Signal draw_noise(Index length, Random& random) const {
    Signal noise = draw_source(length, random);
    if (random.chance(0.1F)) std::reverse(noise.begin(), noise.end());
    equalise(noise, 6, random);
    if (random.chance(0.25F)) reverberate(noise, {0.1F, 0.9F}, {-10, 10}, random);
    if (random.chance(0.15F)) modulate(noise, random.log_uniform(0.05F, 1), 5, random);
    set_rms(noise, 1);
    return noise;
  }

  static void add_infrasound(Signal& signal, Range level_db, Random& random) {
    Signal rumble = infrasound(std::ssize(signal), random);
    set_rms(signal, 1);
    set_rms(rumble, from_decibels(random.uniform(level_db.low, level_db.high)));
    view(signal) += view(rumble);
  }

  /// Another noise takes over, louder or softer.
  void change_suddenly(Signal& noise, Random& random) const {
    Signal next = draw_noise(std::ssize(noise), random);
    const Index count = random.below(std::ssize(noise));
    view(noise).tail(count) = from_decibels(random.uniform(-25, 25)) * view(next).tail(count);
  }

  /// A telephone line or a low sample rate, as it is or upsampled.
  void limit_band(Scene& scene, Random& random) const {
    const bool narrow = random.chance(0.7F);
    const bool telephone = narrow && random.chance(0.4F);
    const Resampler& low_rate = narrow ? to_4000_ : to_5500_;
    for (Signal* signal : {&scene.clean, &scene.noisy}) {
      Signal limited(signal->size());
      (telephone ? to_3400_ : low_rate).read(*signal, 0, 1, limited);
      Filter high_pass(250, 1.4F, 0, 0, 1);
      if (telephone) std::ranges::transform(limited, limited.begin(), std::ref(high_pass));
      *signal = std::move(limited);
    }
    if (random.chance(0.6F)) scene.bins = narrow ? 160 : 208;
  }

  /// Noise alone, for a moment or for the whole scene.
  static void delay_speech(Signal& speech, Random& random) {
    const auto delay =
        std::min<Index>(std::ssize(speech), network_rate * random.log_uniform(0.2F, 3));
    std::shift_right(speech.begin(), speech.end(), delay);
    view(speech).head(delay).setZero();
  }

  const Corpus* speech_;
  const Corpus* noise_;
  Corpus::Part part_;
  Resampler full_band_{1, 8, 5};
  Resampler to_3400_{0.44, 14, 7};
  Resampler to_4000_{0.49, 15, 7};
  Resampler to_5500_{0.67, 21, 7};
};

}  // namespace clarica::detail
