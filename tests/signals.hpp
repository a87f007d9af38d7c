#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

// Signals for the tests, and ways to compare them.

namespace clarica::test {

using Signal = std::vector<float>;
using View = std::span<const float>;

/// One of the repository's own files, which are 16-bit PCM after a header of 44 bytes. Reading them
/// here lets the library's tests run with no audio library, as under cross-compilation.
Signal read_wav(const std::string& path);

/// The bundled clip, seven seconds long, at any rate and without its DC offset.
Signal speech(int sample_rate = 16000);

Signal white_noise(std::size_t length, float rms, std::uint64_t seed = 1);

/// Noise that falls by 6 dB an octave.
Signal brown_noise(std::size_t length, float level, std::uint64_t seed = 1);

Signal tone(std::size_t length, float cycles_per_sample, float amplitude);

/// An open vowel on one note, with an rms of 0.1. The vibrato is a share of the pitch.
Signal sung_note(std::size_t length, float hertz, float vibrato, int sample_rate);

/// The first seconds of the clip, in white noise 5 dB under it.
Signal noisy_speech(float seconds, int sample_rate = 16000);

/// a + b, as long as a.
Signal sum(View a, View b);

Signal scaled(View signal, float factor);

Signal joined(std::initializer_list<View> parts);

Signal interleaved(const std::vector<Signal>& channels);

Signal channel_of(View signal, std::size_t channel, std::size_t channels);

/// Seconds [from, to) of a signal at 16 kHz.
View seconds(View signal, double from, double to);

float rms(View signal);

/// The level of a over that of b.
double ratio_db(View a, View b);

/// The level of the reference over that of the difference; 300 if there is none.
double agreement_db(View reference, View other);

/// The multiple of the reference that is nearest to the other.
double gain_of(View reference, View other);

bool all_finite(View signal);

}  // namespace clarica::test
