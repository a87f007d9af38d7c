// Streams damaged audio under unusual compiler flags. The build without exceptions writes its
// output to a file, and the build with -ffast-math must reproduce it.

#include <bit>
#include <clarica/clarica.hpp>
#include <clarica/evaluation/snr.hpp>
#include <cstring>
#include <fstream>
#include <iostream>
#include <numeric>
#include <random>

namespace {

constexpr int flags_rate = 16000;
constexpr std::size_t flags_length = 3 * flags_rate;

// -ffast-math may fold away both the constants and the tests of <cmath>, so these use bits.
constexpr std::uint32_t infinity_bits = 0x7f80'0000;
constexpr std::uint32_t nan_bits = 0x7fc0'0000;

bool has_finite_bits(float x) {
  return (std::bit_cast<std::uint32_t>(x) & infinity_bits) != infinity_bits;
}

bool holds(bool condition, const char* claim) {
  if (!condition) std::cout << "FAILED: " << claim << '\n';
  return condition;
}

/// Streams bursts of a buzz in hiss, with a NaN and an infinity, and adds the result to `all`.
template <class AnyEnhancer>
bool survives_damage(std::vector<float>& all) {
  std::minstd_rand generator(1);
  std::vector<float> audio(flags_length);
  for (std::size_t n = 0; n < audio.size(); ++n) {
    const int buzz = n / 4000 % 3 == 1 ? 20 * (static_cast<int>(n % 100) - 50) : 0;
    audio[n] = static_cast<float>(buzz + static_cast<int>(generator() % 201) - 100);
  }
  std::memcpy(&audio[20000], &nan_bits, sizeof(float));
  std::memcpy(&audio[24000], &infinity_bits, sizeof(float));
  const auto last_power = [&] {
    return std::inner_product(audio.end() - 2000, audio.end(), audio.end() - 2000, 0.0);
  };
  const double before = last_power();

  AnyEnhancer enhancer({.sample_rate = flags_rate});
  const float attenuation = enhancer.max_attenuation_db();
  const volatile std::uint32_t hidden_nan = nan_bits;
  enhancer.set_max_attenuation_db(std::bit_cast<float>(std::uint32_t{hidden_nan}));
  for (std::size_t start = 0; start < audio.size(); start += 160) {
    const std::span<float> block = std::span(audio).subspan(start, 160);
    enhancer.process(block, block);
  }
  all.insert(all.end(), audio.begin(), audio.end());
  return holds(std::ranges::all_of(audio, has_finite_bits), "the output is finite") &&
         holds(enhancer.max_attenuation_db() == attenuation, "a NaN attenuation is ignored") &&
         holds(last_power() < before / 2, "noise is still reduced after the damage");
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<float> output;
  if (argc != 2 || !survives_damage<clarica::Enhancer<>>(output) ||
      !survives_damage<clarica::LightEnhancer>(output) ||
      !survives_damage<clarica::Hong2004>(output)) {
    return 1;
  }
  const auto bytes = static_cast<std::streamsize>(output.size() * sizeof(float));
#ifdef __FAST_MATH__
  std::vector<float> expected(output.size());
  std::ifstream file(argv[1], std::ios::binary);
  if (!holds(file.read(reinterpret_cast<char*>(expected.data()), bytes).good(), "read")) return 1;
  const double agreement = clarica::snr(expected, output);
  std::cout << "The two builds agree to " << agreement << " dB\n";
  return agreement > 50 ? 0 : 1;
#else
  std::ofstream file(argv[1], std::ios::binary);
  return file.write(reinterpret_cast<const char*>(output.data()), bytes).flush() ? 0 : 1;
#endif
}
