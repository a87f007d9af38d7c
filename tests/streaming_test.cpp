#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "presets.hpp"

namespace clarica::test {

TEST_CASE_TEMPLATE("the result does not depend on block size", E, CLARICA_PRESETS, Thresholding) {
  const Signal noisy = noisy_speech(0.6F);
  E enhancer({.sample_rate = 16000});
  const Signal whole = streamed(enhancer, noisy, [&] { return noisy.size(); });
  detail::Random random(1);
  for (const int longest : {1, 7, 200, 3000}) {
    enhancer.reset();
    CHECK(streamed(enhancer, noisy, [&] { return random.below(longest + 1); }) == whole);
  }
}

TEST_CASE_TEMPLATE("the result does not depend on level", E, CLARICA_PRESETS, Thresholding) {
  const Signal noisy = noisy_speech(1);
  E enhancer({.sample_rate = 16000});
  const Signal reference = enhancer.enhance(noisy);
  for (const float level : {0.001F, 0.37F, 1234.5F, 32768.0F}) {
    CAPTURE(level);
    CHECK(agreement_db(scaled(reference, level), enhancer.enhance(scaled(noisy, level))) > 50);
  }
}

TEST_CASE_TEMPLATE("at zero attenuation the input returns, delayed by the latency", E,
                   CLARICA_PRESETS) {
  E enhancer({.sample_rate = 16000, .max_attenuation_db = 0});
  const Signal noisy = noisy_speech(0.2F);
  const Signal head = streamed(enhancer, noisy, [] { return 100; });
  CHECK(joined({head, enhancer.flush()}) == joined({Signal(enhancer.latency()), noisy}));
  CHECK(enhancer.enhance(noisy) == noisy);
}

TEST_CASE_TEMPLATE("enhance is the stream from a fresh state", E, CLARICA_PRACTICAL_PRESETS,
                   Hong2004) {
  const Signal noisy = noisy_speech(0.5F);
  E enhancer({.sample_rate = 16000});
  streamed(enhancer, white_noise(1234, 5), [] { return 99; });
  CHECK(enhancer.enhance(noisy) == denoised<E>(noisy));
}

TEST_CASE_TEMPLATE("any rate and channel count removes noise within the stated delay", E,
                   CLARICA_PRACTICAL_PRESETS, Kong2004) {
  detail::Random random(2);
  const int odd_rate = 8000 + static_cast<int>(random.below(40000));
  for (const int rate : {8000, 11025, odd_rate, 44100, 48000, 192000}) {
    const int channels = rate > 48000 ? 1 : 1 + static_cast<int>(random.below(3));
    CAPTURE(rate);
    CAPTURE(channels);
    const Options options{
        .sample_rate = rate, .channels = channels, .link_channels = random.chance(0.5F)};
    CHECK(static_cast<double>(E(options).latency()) <= longest_delay<E> * rate);
    const Signal noisy = noisy_speech(0.8F, rate);
    Signal clean = speech(rate);
    clean.resize(noisy.size());
    const Signal output = denoised<E>(interleaved(std::vector(channels, noisy)), options);
    CHECK(agreement_db(clean, channel_of(output, channels - 1, channels)) >
          agreement_db(clean, noisy) + 3);
  }
}

TEST_CASE("attenuation is limited, and changes without a click") {
  const Signal hum = tone(64000, 50.0F / 16000, 1);
  LightEnhancer enhancer({.sample_rate = 16000, .max_attenuation_db = 6});
  int block = 0;
  const Signal output = streamed(enhancer, hum, [&] {
    if (block == 40) enhancer.set_max_attenuation_db(0);
    if (block == 50) enhancer.set_max_attenuation_db(1e9F);
    if (block == 51) enhancer.set_max_attenuation_db(std::numeric_limits<float>::quiet_NaN());
    ++block;
    return 810;
  });
  CHECK(ratio_db(seconds(output, 1, 2), hum) == doctest::Approx(-6).epsilon(0.05));
  CHECK(ratio_db(seconds(output, 2.2, 2.4), hum) == doctest::Approx(0).epsilon(0.01));
  CHECK(ratio_db(seconds(output, 3, 4), hum) < -20);
  CHECK(enhancer.max_attenuation_db() == unlimited_attenuation_db);
  float largest_step = 0;
  for (std::size_t n = 16000; n < output.size(); ++n) {
    largest_step = std::max(largest_step, std::abs(output[n] - output[n - 1]));
  }
  CHECK(largest_step < 0.025F);  // The tone's own is 0.02.
}

TEST_CASE_TEMPLATE("copies of one channel, scaled or inverted, all get its result", E,
                   CLARICA_PRESETS, Thresholding) {
  const Signal noisy = noisy_speech(0.7F);
  const Signal three = interleaved({noisy, scaled(noisy, -1), scaled(noisy, 0.25F)});
  const Signal output = denoised<E>(three, {.sample_rate = 16000, .channels = 3});
  const Signal left = channel_of(output, 0, 3);
  CHECK(agreement_db(left, scaled(channel_of(output, 1, 3), -1)) > 100);
  CHECK(agreement_db(left, scaled(channel_of(output, 2, 3), 4)) > 50);
  CHECK(agreement_db(denoised<E>(noisy), left) > 40);
}

TEST_CASE_TEMPLATE("linking keeps a voice in place when one side is noisier", E,
                   CLARICA_PRACTICAL_PRESETS) {
  const Signal clean = speech();
  const Signal stereo =
      interleaved({sum(clean, white_noise(clean.size(), 0.1F * rms(clean))),
                   sum(scaled(clean, 0.5F), brown_noise(clean.size(), 0.6F * rms(clean), 2))});
  const auto shift_db = [&](bool link) {
    const Signal output =
        denoised<E>(stereo, {.sample_rate = 16000, .channels = 2, .link_channels = link});
    return std::abs(20 * std::log10(2 * gain_of(clean, channel_of(output, 1, 2)) /
                                    gain_of(clean, channel_of(output, 0, 2))));
  };
  CHECK(shift_db(true) < 0.5);
  CHECK(shift_db(false) > 1);
}

TEST_CASE_TEMPLATE("a linked channel does as well as alone, whatever the other holds", E,
                   CLARICA_PRACTICAL_PRESETS) {
  const Signal clip = speech();
  const Signal clean(clip.begin(), clip.begin() + 48000);
  const Signal noisy = sum(clean, white_noise(clean.size(), 0.2F * rms(clean), 3));
  Signal timecode = tone(clean.size(), 0.075F, 1);
  for (float& x : timecode) x = std::copysign(0.5F, x);
  const double alone = agreement_db(clean, denoised<E>(noisy));
  for (const Signal& other :
       {brown_noise(clean.size(), 1), timecode, Signal(clean.size()),
        scaled(View(clip).last(clean.size()), 8), sum(clean, white_noise(clean.size(), 0.3F))}) {
    const Signal output =
        denoised<E>(interleaved({other, noisy}), {.sample_rate = 16000, .channels = 2});
    CHECK(agreement_db(clean, channel_of(output, 1, 2)) > alone - 0.5);
  }
}

TEST_CASE_TEMPLATE("a promised block size lowers the delay, for the same output", E,
                   CLARICA_PRESETS) {
  const Signal noisy = noisy_speech(0.6F);
  const Signal expected = denoised<E>(noisy);
  for (const int block : {160, 400, 64, 7}) {
    CAPTURE(block);
    E enhancer({.sample_rate = 16000, .block_size = block});
    const std::size_t delay = enhancer.latency();
    const Signal input(noisy.begin(), noisy.begin() + 9000 / block * block);
    const Signal output = streamed(enhancer, input, [&] { return block; });
    CHECK(std::equal(output.begin() + static_cast<Index>(delay), output.end(), expected.begin()));
  }
}

TEST_CASE("a broken promise brings the usual delay back, and reset the short one") {
  const Signal noisy = noisy_speech(0.5F, 48000);
  Enhancer<> usual({.sample_rate = 48000});
  Enhancer<> promised({.sample_rate = 48000, .block_size = 480});
  CHECK(promised.latency() == 480);
  int calls = 0;
  const Signal output = streamed(promised, noisy, [&] { return ++calls == 11 ? 100 : 480; });
  CHECK(promised.latency() == usual.latency());
  const Signal expected = streamed(usual, noisy, [] { return 480; });
  CHECK(std::equal(output.begin() + 4800, output.end(), expected.begin() + 4800));
  CHECK(promised.enhance(noisy) == usual.enhance(noisy));
  CHECK(promised.latency() == 480);
}

TEST_CASE_TEMPLATE("the voice probability follows the voice in what was returned", E,
                   CLARICA_PRESETS) {
  const Signal clip = speech();
  const Signal clean =
      joined({Signal(16000), seconds(clip, 0, 2), Signal(16000), seconds(clip, 2, 4)});
  const Signal mute(longest_delay<E> > 0.02 ? 3200 : 1600);
  Signal audio = joined({sum(clean, white_noise(clean.size(), 0.2F * rms(clip))), mute});
  E enhancer({.sample_rate = 16000});
  CHECK(enhancer.voice_probability() == 0);
  const Signal late = joined({Signal(enhancer.latency()), clean});
  std::array<Signal, 2> found;  // In noise alone, and in loud speech.
  for (std::size_t n = 0; n < audio.size(); n += 160) {
    enhancer.process(std::span(audio).subspan(n, 160), std::span(audio).subspan(n, 160));
    const float p = enhancer.voice_probability();
    REQUIRE((p >= 0 && p <= 1));
    const float level = n >= 8000 && n < clean.size() ? rms(View(late).subspan(n, 160)) : -1;
    if (level == 0 || level > 0.5F * rms(clip))
      found.at(level > 0 ? 1 : 0).push_back(p > 0.5F ? 1 : 0);
  }
  CHECK(std::pow(rms(found[0]), 2) < 0.05);
  CHECK(std::pow(rms(found[1]), 2) > 0.95);
  CHECK(enhancer.voice_probability() == 0);
}

TEST_CASE("a word that leaps out of a very quiet pause is a voice from its start") {
  Signal audio = joined({white_noise(16000, 1e-6F), sung_note(1600, 200, 0.02F, 16000)});
  Enhancer<> enhancer({.sample_rate = 16000});
  const std::span<float> all = audio;
  const std::size_t onset = 16000 + enhancer.latency();
  enhancer.process(all.first(onset), all.first(onset));
  CHECK(enhancer.voice_probability() < 0.5);
  enhancer.process(all.subspan(onset, 320), all.subspan(onset, 320));
  CHECK(enhancer.voice_probability() > 0.9);
}

TEST_CASE_TEMPLATE("independent channels are separate streams, planar or interleaved", E,
                   CLARICA_PRESETS) {
  std::vector<Signal> channels{noisy_speech(0.4F), brown_noise(6400, 3)};
  const Options options{.sample_rate = 16000, .channels = 2, .link_channels = false};
  const Signal output = denoised<E>(interleaved(channels), options);
  CHECK(channel_of(output, 0, 2) == denoised<E>(channels[0]));
  CHECK(channel_of(output, 1, 2) == denoised<E>(channels[1]));

  E enhancer(options);
  const Signal expected = streamed(enhancer, interleaved(channels), [] { return 500; });
  enhancer.reset();
  CHECK(enhancer.process_planar(channels, channels) == 6400);
  CHECK(interleaved(channels) == expected);
}

TEST_CASE("double and 16-bit buffers give the float result, and integers saturate") {
  // Clipped speech overshoots full scale once it is filtered.
  Signal loud = joined({white_noise(8000, 3000), scaled(noisy_speech(1), 4e5F)});
  for (float& x : loud) x = std::round(std::clamp(x, -32768.0F, 32767.0F));
  LightEnhancer enhancer({.sample_rate = 16000});
  const Signal expected = enhancer.enhance(loud);
  REQUIRE(std::ranges::max(expected) > 32768);

  const std::vector<double> doubles =
      enhancer.enhance(std::vector<double>(loud.begin(), loud.end()));
  CHECK(agreement_db(expected, Signal(doubles.begin(), doubles.end())) > 120);
  const auto integers = enhancer.enhance(std::vector<std::int16_t>(loud.begin(), loud.end()));
  float largest_error = 0;
  for (std::size_t n = 0; n < loud.size(); ++n) {
    const float error =
        static_cast<float>(integers[n]) - std::clamp(expected[n], -32768.0F, 32767.0F);
    largest_error = std::max(largest_error, std::abs(error));
  }
  CHECK(largest_error < 0.51F);
}

TEST_CASE("mismatched buffers are used as far as both go") {
  LightEnhancer enhancer({.sample_rate = 16000, .channels = 2});
  Signal shorter(5, 1);
  Signal longer(9, 1);
  CHECK(enhancer.process(longer, shorter) == 4);
  CHECK(enhancer.process(shorter, longer) == 4);
  CHECK(longer == Signal(9, 0));
  CHECK(enhancer.process(View(), std::span<float>()) == 0);

  std::array uneven{Signal(3, 1), Signal(8, 1)};
  std::array single{Signal(8, 1)};
  CHECK(enhancer.process_planar(uneven, uneven) == 3);
  CHECK(enhancer.process_planar(uneven, single) == 0);
  CHECK(single[0] == Signal(8, 0));
  CHECK_THROWS_WITH(enhancer.enhance(shorter), doctest::Contains("multiple of its 2 channels"));
}

TEST_CASE("options out of range are refused with the range") {
  using doctest::Contains;
  const float nan = std::numeric_limits<float>::quiet_NaN();
  CHECK_THROWS_WITH_AS(LightEnhancer({.sample_rate = 7999}), Contains("8000 to 192000"),
                       std::invalid_argument);
  CHECK_THROWS_WITH(LightEnhancer(built_in_model(), {.sample_rate = 192001}),
                    Contains("8000 to 192000"));
  CHECK_THROWS_WITH(LightEnhancer({.sample_rate = 16000, .channels = 0}), Contains("1 to 64"));
  CHECK_THROWS_WITH(LightEnhancer({.sample_rate = 16000, .channels = 65}), Contains("1 to 64"));
  CHECK_THROWS_WITH(LightEnhancer({.sample_rate = 16000, .max_attenuation_db = -1}),
                    Contains("0 to 120"));
  CHECK_THROWS_WITH(LightEnhancer({.sample_rate = 16000, .max_attenuation_db = nan}),
                    Contains("0 to 120"));
  CHECK_THROWS_WITH(Thresholding({.sample_rate = 16000}, {.estimator = {.max_iterations = 0}}),
                    Contains("max_iterations must be from 1"));
}

}  // namespace clarica::test
