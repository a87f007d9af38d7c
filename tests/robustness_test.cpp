#include <doctest/doctest.h>

#include <algorithm>
#include <cfenv>
#include <limits>
#include <tuple>

#include "presets.hpp"

namespace clarica::test {
namespace {

/// How far the noise between two times is turned down.
double reduction_db(View input, View output, double from, double to) {
  return ratio_db(seconds(input, from, to), seconds(output, from, to));
}

}  // namespace

TEST_CASE_TEMPLATE("any length comes back finite and as long", E, CLARICA_PRESETS) {
  E enhancer({.sample_rate = 16000});
  const std::size_t frame = enhancer.latency() + 1;
  for (const std::size_t length : {std::size_t{0}, std::size_t{1}, frame - 1, frame, frame + 1}) {
    const Signal output = enhancer.enhance(white_noise(length, 0.1F));
    CHECK(output.size() == length);
    CHECK(all_finite(output));
  }
}

TEST_CASE_TEMPLATE("silence stays silence, and denoising resumes at once after a mute", E,
                   CLARICA_PRESETS) {
  const Signal mute(16000);
  const Signal input =
      joined({mute, white_noise(16000, 0.05F), mute, white_noise(16000, 0.05F, 2), mute});
  E enhancer({.sample_rate = 16000});
  const Signal output = enhancer.enhance(input);
  for (const double start : {0, 2, 4})
    CHECK(rms(seconds(output, start + longest_delay<E>, start + 1 - longest_delay<E>)) == 0);
  CHECK(reduction_db(input, output, 3, 3.2) > 8);
  CHECK(enhancer.enhance(mute) == mute);
  CHECK(enhancer.enhance(Signal(16000, 1e-40F)) == mute);
}

TEST_CASE_TEMPLATE("offsets, clipping and tones do no harm", E, CLARICA_PRESETS) {
  const Signal noisy = noisy_speech(2);
  Signal clipped = noisy;
  for (float& x : clipped) x = std::clamp(20 * x, -1.0F, 1.0F);
  E enhancer({.sample_rate = 16000});
  CHECK(agreement_db(clipped, enhancer.enhance(clipped)) > 3);
  for (const Signal& input :
       {clipped, tone(16000, 0.0625F, 1), tone(16000, 0.5F - 1e-3F, 1), Signal(16000, 1)}) {
    CHECK(ratio_db(enhancer.enhance(input), input) < 0.5);
  }

  const Options options{.sample_rate = 16000, .max_attenuation_db = unlimited_attenuation_db};
  CHECK(agreement_db(noisy, denoised<E>(noisy, options)) > 2);
  CHECK(agreement_db(denoised<E>(noisy, options),
                     denoised<E>(sum(noisy, Signal(noisy.size(), 0.2F)), options)) > 40);
}

TEST_CASE_TEMPLATE("a bad sample affects only the frames that it touches", E, CLARICA_PRESETS,
                   Thresholding) {
  using Limits = std::numeric_limits<float>;
  const Signal noisy = noisy_speech(1.5F);
  const Signal expected = denoised<E>(noisy);
  for (const float bad :
       {Limits::quiet_NaN(), Limits::infinity(), -Limits::max(), 1e20F, 1e9F, 1e5F}) {
    CAPTURE(bad);
    Signal damaged = noisy;
    damaged[11111] = bad;
    const Signal output = denoised<E>(damaged);
    CHECK(all_finite(output));
    const double before = 0.69 - longest_delay<E>;
    const double after = 0.7 + longest_delay<E>;
    CHECK(agreement_db(seconds(expected, 0, before), seconds(output, 0, before)) == 300);
    CHECK(agreement_db(seconds(expected, after, 1.5), seconds(output, after, 1.5)) > 20);
  }
}

TEST_CASE_TEMPLATE("a burst, or a spike in the first frame, is soon forgotten", E,
                   CLARICA_PRESETS) {
  const Signal clean = speech();
  const Signal noisy = noisy_speech(4);
  const auto score = [&](const Signal& input) {
    return agreement_db(seconds(clean, 2, 4),
                        seconds(E({.sample_rate = 16000}).enhance(input), 2, 4));
  };
  const double usual = score(noisy);
  for (const auto& [start, length, level] : {std::tuple{5, 1, 1e9F},
                                             {5, 1, 1e4F},
                                             {8010, 1, 1e9F},
                                             {8010, 1, 100.0F},
                                             {7999, 2, 1e6F},
                                             {8000, 256, 1e6F},
                                             {0, 1200, 1e6F}}) {
    CAPTURE(start);
    CAPTURE(length);
    CHECK(score(sum(noisy, joined({Signal(start), white_noise(length, level)}))) > usual - 1.5);
  }
}

TEST_CASE_TEMPLATE("a mute at a constant other than zero is a mute too", E, CLARICA_PRESETS) {
  const Signal input =
      joined({white_noise(16000, 0.05F), Signal(16000, 8.0F / 32768), white_noise(8000, 0.05F, 2)});
  CHECK(reduction_db(input, denoised<E>(input), 2, 2.2) > 8);
}

TEST_CASE_TEMPLATE("the output stays finite under any mixture of levels", E, CLARICA_PRESETS,
                   Thresholding) {
  detail::Random random(4);
  Signal wild;
  for (int part = 0; part < 60; ++part) {
    const float level = random.chance(0.2F) ? 0 : std::pow(10.0F, random.uniform(-16, 12));
    wild = joined({wild, white_noise(random.below(900), level, part)});
  }
  const int rounding = std::fegetround();
  CHECK(all_finite(E({.sample_rate = 16000}).enhance(wild)));
  CHECK(std::fegetround() == rounding);
  const volatile float denormal = 1e-40F;
  CHECK(denormal * 2 > 0);  // Flush-to-zero is still off.
}

TEST_CASE_TEMPLATE("steady noise falls by 10 dB in the first second, and a rise is followed", E,
                   CLARICA_PRACTICAL_PRESETS) {
  for (const auto make : {white_noise, brown_noise}) {
    for (const float rise : {3.0F, 100.0F}) {
      const Signal input = joined({make(32000, 0.001F, 1), make(48000, 0.001F * rise, 2)});
      const Signal output = denoised<E>(input);
      CHECK(reduction_db(input, output, 0.5, 1) > 10);
      CHECK(reduction_db(input, output, 4.6, 4.98) > 10);
    }
  }
}

TEST_CASE_TEMPLATE("clean speech passes nearly untouched", E, CLARICA_PRACTICAL_PRESETS) {
  for (const int rate : {8000, 16000, 48000}) {
    CAPTURE(rate);
    const Signal clean = speech(rate);
    const Signal output = denoised<E>(clean, {.sample_rate = rate});
    CHECK(agreement_db(clean, output) > 19.5);
    CHECK(std::abs(ratio_db(clean, output)) < 0.5);
  }
}

TEST_CASE_TEMPLATE("a long stream does not drift", E, CLARICA_PRACTICAL_PRESETS) {
  Signal noisy = noisy_speech(7);
  noisy.resize(111 * 160 * 6);
  const Signal clip = speech();
  E enhancer({.sample_rate = 16000});
  std::vector<double> scores;
  for (int pass = 0; pass < 10; ++pass) {
    const Signal output = streamed(enhancer, noisy, [] { return 4096; });
    const View aligned = View(output).subspan(enhancer.latency());
    scores.push_back(agreement_db(View(clip).first(aligned.size()), aligned));
  }
  CHECK(scores[3] > 9);
  CHECK(std::abs(scores.back() - scores[3]) < 0.3);
}

}  // namespace clarica::test
