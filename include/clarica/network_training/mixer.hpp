#pragma once

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "clarica/network_training/corpus.hpp"
#include "clarica/network_training/synthetic_noise.hpp"
#include "clarica/network_training/synthetic_strikes.hpp"
#include "clarica/network_training/voice_effects.hpp"

namespace clarica::detail {

/// A training example. Its voice, while it has one, has about unit power.
struct Mixture {
  int sample_rate = 0;
  Signal voice;
  Signal clean;  // What should come out: the voice, and any rumble that is kept with it.
  Signal noisy;
};

/// Makes mixtures on the fly, each unlike any other, since the recordings alone are soon memorised.
class Mixer {
 public:
  using Part = Corpus::Part;

  /// No mixture has a rate over `top_rate`.
  Mixer(std::vector<Recording> speech, std::vector<Recording> noise, std::vector<Recording> rooms,
        int top_rate)
      : speech_(std::move(speech), "speech"),
        noise_(std::move(noise), "noise"),
        rooms_(usable(std::move(rooms), "room", 0.01F)),
        top_rate_(top_rate) {}

  /// Most mixtures are at 16 kHz, which costs the least. Wide voices have a rate that holds them.
  [[nodiscard]] int draw_rate(Random& random) const {
    int rate = random.chance(0.05F) ? 8000 : 16000;
    if (random.chance(std::min(0.8F * speech_.wide_share() + 0.02F, 0.6F))) {
      rate = random.chance(0.65F) ? 40000 : 32000 - 8000 * static_cast<int>(random.below(3) / 2);
    }
    return std::min(rate, top_rate_ / 8000 * 8000);
  }

  [[nodiscard]] Mixture mix(Part part, Take take) const {
    Random& random = take.random;
    const bool intruded = take.length > take.samples(3) && random.chance(0.22F);
    // Without song in a silent room, the network would learn that any lone note is an instrument.
    const bool silent_room = random.chance(0.05F);
    const bool sustained = silent_room && random.chance(0.6F);
    auto [voice, bandwidth] = draw_voice(part, sustained, intruded && random.chance(0.6F), take);
    Signal noise = draw_noise(part, take);
    if (random.chance(0.45F)) {
      Signal second = draw_noise(part, take);
      view(noise) += from_decibels(random.uniform(-20, 0)) * view(second);
    }
    if (random.chance(0.12F)) change_suddenly(noise, part, take);
    // Noise mostly ends where the voice does, or the network would learn that the top is noise.
    if (random.chance(0.8F)) limit_band(noise, bandwidth, take);
    if (random.chance(0.05F)) limit_both(voice, noise, take);

    // Lossy codecs take infrasound out of training audio, though real recordings are full of it.
    // It is noise, except when it is all that an otherwise clean recording has.
    const bool nearly_clean = silent_room || random.chance(0.11F);
    const Range snr = silent_room ? Range{40, 100} : Range{20, 50};
    const float snr_db = nearly_clean ? random.uniform(snr.low, snr.high) : random.uniform(-4, 21);
    set_rms(noise, 1);
    if (!nearly_clean && random.chance(0.3F)) add_sound(noise, infrasound(take), {-15, 9}, take);
    set_rms(noise, from_decibels(-snr_db));
    if (intruded) intrude(noise, voice, bandwidth, part, take);
    Mixture mixture{static_cast<int>(take.rate), voice, std::move(voice), std::move(noise)};
    if (snr_db > 36 && random.chance(0.5F))
      add_sound(mixture.clean, infrasound(take), {-25, -5}, take);
    view(mixture.noisy) += view(mixture.clean);
    return mixture;
  }

 private:
  static bool is_wide(const Take& take) { return take.rate > 2 * Corpus::wide; }

  /// High for a strike, and low for a held note.
  static float peakiness(Signal& sound) {
    return view(sound).square().square().mean() / (std::pow(rms_of(sound), 4.0F) + 1e-20F);
  }

  [[nodiscard]] Corpus::Excerpt draw_speech(Part part, Take& take) const {
    Random& random = take.random;
    // Far faster or slower, for the voices of small children and of the highest and deepest adults.
    const float speed =
        random.chance(0.07F) ? random.log_uniform(0.68F, 2.1F) : random.log_uniform(0.87F, 1.17F);
    return speech_.draw(part, is_wide(take) && random.chance(0.93F), speed, player_, take);
  }

  /// A `sustained` voice is the steadiest of several, which is often song.
  [[nodiscard]] Corpus::Excerpt draw_voice(Part part, bool sustained, bool long_pause,
                                           Take& take) const {
    Random& random = take.random;
    Corpus::Excerpt excerpt = draw_speech(part, take);
    Signal& voice = excerpt.samples;
    for (int others = sustained ? 9 : 0; others > 0; --others) {
      Corpus::Excerpt other = draw_speech(part, take);
      if (peakiness(other.samples) < peakiness(voice)) excerpt = std::move(other);
    }
    // Two talk at once, and both are kept.
    if (random.chance(0.02F)) add_sound(voice, draw_speech(part, take).samples, {-6, 0}, take);
    // An excerpt that is mostly a pause stays quiet.
    const float level = std::min(rms_of(voice) / 0.4F, 1.0F);
    if (random.chance(0.8F)) quieten_pauses(voice, take);
    if (random.chance(0.035F)) whisper(voice, take);
    if (random.chance(sustained ? 0.25F : 0.012F)) hold_note(voice, take);
    equalise(voice, 4.5F, take);
    if (random.chance(0.04F)) limit_peaks(voice, take);
    set_rms(voice, level);
    if (random.chance(0.015F)) press_keys(voice, take);
    if (random.chance(0.12F)) jump_in_level(voice, take);
    if (long_pause) insert_pause(voice, random.uniform(1.5F, 3.5F), false, take);
    if (random.chance(0.2F)) insert_pause(voice, random.log_uniform(0.3F, 4), false, take);
    if (random.chance(0.25F)) insert_pause(voice, random.log_uniform(0.2F, 4), true, take);
    // The room is part of the voice, and is to be kept.
    if (random.chance(0.1F)) put_in_room(voice, {0.1F, 0.7F}, {-15, 5}, take);
    return excerpt;
  }

  /// A measured room if there are any, or else one with this decay and level. The power stays.
  void put_in_room(Signal& signal, Range decay, Range level, Take& take) const {
    const float before = rms_of(signal);
    if (rooms_.empty() || take.random.chance(0.15F)) {
      reverberate(signal, decay, level, take);
    } else {
      const Sound& room = rooms_[take.random.below(std::ssize(rooms_))];
      const double step =
          take.random.log_uniform(0.9F, 1.2F) * static_cast<float>(room.sample_rate) / take.rate;
      Signal response(std::min(static_cast<Index>(static_cast<double>(room.samples.size()) / step),
                               take.samples(0.8F)));
      player_.play(room.samples, 0, step, response);
      convolve(signal, std::move(response));
    }
    set_rms(signal, before);
  }

  [[nodiscard]] Signal babble(Part part, Take& take) const {
    Signal voices(take.length);
    for (auto talkers = 4 + take.random.below(8); talkers > 0; --talkers) {
      const float speed = take.random.log_uniform(0.88F, 1.2F);
      add_sound(voices, speech_.draw(part, false, speed, player_, take).samples, {-6, 0}, take);
    }
    reverberate(voices, {0.2F, 1}, {-6, 10}, take);
    return voices;
  }

  /// No room is silent between events.
  static Signal over_floor(Signal events, Take& take) {
    Signal floor = coloured_noise(take);
    set_rms(floor, rms_of(events) * from_decibels(take.random.uniform(-50, -15)));
    view(events) += view(floor);
    return events;
  }

  [[nodiscard]] Signal draw_source(Part part, Take& take) const {
    const float kind = take.random.uniform();
    if (kind < 0.10F) return babble(part, take);
    if (kind < 0.16F) return tonal_noise(take);
    if (kind < 0.24F) return coloured_noise(take);
    if (kind < 0.29F) return over_floor(knocks(take), take);
    if (kind < 0.34F) return over_floor(thumps(take), take);
    if (kind < (is_wide(take) ? 0.44F : 0.35F)) return over_floor(chirps(take), take);
    const bool only_wide = is_wide(take) && take.random.chance(0.6F);
    Signal noise =
        noise_.draw(part, only_wide, take.random.log_uniform(0.72F, 1.4F), player_, take).samples;
    if (take.random.chance(0.06F)) std::reverse(noise.begin(), noise.end());
    return noise;
  }

  /// Of unit power.
  [[nodiscard]] Signal draw_noise(Part part, Take& take) const {
    Signal noise = draw_source(part, take);
    equalise(noise, 6, take);
    if (take.random.chance(0.15F)) reverberate(noise, {0.1F, 0.9F}, {-10, 10}, take);
    if (take.random.chance(0.05F)) put_in_room(noise, {0.1F, 0.9F}, {-10, 10}, take);
    if (take.random.chance(0.15F)) modulate(noise, take.random.log_uniform(0.05F, 1), 5, take);
    set_rms(noise, 1);
    return noise;
  }

  /// Another noise takes over, louder or softer.
  void change_suddenly(Signal& noise, Part part, Take& take) const {
    Signal next = draw_noise(part, take);
    const Index count = take.random.below(take.length);
    view(noise).tail(count) = from_decibels(take.random.uniform(-25, 25)) * view(next).tail(count);
  }

  /// Strikes or chirps. Of some recorded noises, the one with the sharpest peak stands for a
  /// strike.
  [[nodiscard]] Signal draw_event(Part part, Take& take) const {
    if (is_wide(take) && take.random.chance(0.25F)) return chirps(take);
    const float kind = take.random.uniform();
    if (kind < 0.25F) return knocks(take);
    if (kind < 0.5F) return thumps(take);
    std::array<Signal, 4> sounds;
    for (Signal& sound : sounds)
      sound = noise_.draw(part, false, take.random.log_uniform(0.6F, 1.4F), player_, take).samples;
    return *std::ranges::max_element(sounds, {}, peakiness);
  }

  /// Adds an event that is no part of the background, such as a knock at the door, mostly in a
  /// pause. Without these the network would learn that whatever breaks a quiet is a voice.
  void intrude(Signal& noise, Signal& voice, float bandwidth, Part part, Take& take) const {
    Random& random = take.random;
    const Index length = take.samples(random.uniform(1.2F, 2)) / lane_count * lane_count;
    Take brief{take.rate, length, Random(random.bits())};
    Signal event = draw_event(part, brief);
    equalise(event, 6, brief);
    if (random.chance(0.35F)) put_in_room(event, {0.1F, 0.9F}, {-10, 10}, brief);
    if (random.chance(0.8F)) limit_band(event, bandwidth, brief);
    view(event) *= Eigen::ArrayXf::LinSpaced(length, 8, 0).min(1);
    set_rms(event, from_decibels(random.uniform(-18, 2)));

    std::array<Index, 5> starts{};
    for (Index& start : starts) start = random.below(take.length - length);
    const Index at = std::ranges::min(
        starts, {}, [&](Index start) { return view(voice).segment(start, length).square().sum(); });
    view(noise).segment(at, length) += view(event);
  }

  void limit_band(Signal& signal, float hertz, const Take& take) const {
    if (hertz > 0.45F * take.rate) return;
    Signal limited(signal.size());
    player_.play(signal, 0, 1, limited, 2 * std::max(hertz, 3000.0F) / take.rate);
    signal = std::move(limited);
  }

  /// A telephone line, or audio that was once at a lower rate.
  void limit_both(Signal& voice, Signal& noise, Take& take) const {
    const bool telephone = take.random.chance(0.4F);
    const float hertz = telephone ? 3400 : take.random.log_uniform(3800, take.rate / 2);
    const float level = rms_of(voice);
    for (Signal* signal : {&voice, &noise}) {
      limit_band(*signal, hertz, take);
      if (telephone) Filter(250 / take.rate, 1.4F, 0, 0, 1).apply(*signal);
    }
    set_rms(voice, level);
  }

  Corpus speech_;
  Corpus noise_;
  std::vector<Sound> rooms_;
  int top_rate_;
  Player player_;
};

}  // namespace clarica::detail
