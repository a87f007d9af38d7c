#include <clarica/clarica.h>
#include <doctest/doctest.h>

#include <cmath>
#include <fstream>
#include <iterator>
#include <memory>
#include <numeric>
#include <random>
#include <string>
#include <vector>

namespace c_test {

using Handle = std::unique_ptr<clarica_enhancer, void (*)(clarica_enhancer*)>;
constexpr const char* model_path = CLARICA_SOURCE_DIR "/tests/data/version1.model";

template <class Change>
clarica_options options_with(Change change) {
  clarica_options options = clarica_default_options();
  options.sample_rate = 48000;
  change(options);
  return options;
}

template <class Change>
Handle made(Change change) {
  const clarica_options options = options_with(change);
  clarica_enhancer* enhancer = nullptr;
  REQUIRE(clarica_create(&options, &enhancer) == CLARICA_OK);
  return {enhancer, clarica_destroy};
}

std::vector<float> whole_hiss(std::size_t size) {
  std::mt19937 random(1);
  std::vector<float> samples(size);
  for (float& x : samples) x = static_cast<float>(random() % 2001) - 1000;
  return samples;
}

std::vector<float> processed(const Handle& enhancer, std::size_t channels = 1) {
  std::vector<float> samples = whole_hiss(48000);
  CHECK(clarica_process(enhancer.get(), samples.data(), samples.data(), 48000 / channels) ==
        CLARICA_OK);
  return samples;
}

double energy_at_end(const std::vector<float>& x) {
  return std::inner_product(x.end() - 4800, x.end(), x.end() - 4800, 0.0);
}

TEST_CASE("C: each preset removes hiss from every channel, and starts again after a reset") {
  for (const char* preset : {"default", "studio", "light", "kong2004"}) {
    const Handle enhancer = made([=](clarica_options& o) {
      o.preset = preset;
      o.channels = 2;
    });
    const std::vector<float> first = processed(enhancer, 2);
    CHECK(energy_at_end(first) < 0.1 * energy_at_end(whole_hiss(48000)));
    CHECK(energy_at_end(first) > 0);
    CHECK(clarica_voice_probability(enhancer.get()) < 0.5);
    CHECK(clarica_reset(enhancer.get()) == CLARICA_OK);
    CHECK(processed(enhancer, 2) == first);
  }
}

TEST_CASE("C: integers, whole signals, latency and attenuation") {
  const Handle enhancer = made([](clarica_options& o) { o.block_size = 480; });
  CHECK(clarica_latency(enhancer.get()) == 480);
  CHECK(clarica_set_max_attenuation(enhancer.get(), 0) == CLARICA_OK);
  CHECK(clarica_max_attenuation(enhancer.get()) == 0);
  const std::vector<float> hiss = whole_hiss(960);
  std::vector<float> whole(960);
  CHECK(clarica_enhance(enhancer.get(), hiss.data(), whole.data(), 960) == CLARICA_OK);
  CHECK(whole == hiss);
  std::vector<std::int16_t> integers(hiss.begin(), hiss.end());
  CHECK(clarica_process_int16(enhancer.get(), integers.data(), integers.data(), 960) == CLARICA_OK);
  CHECK(std::equal(integers.begin() + 480, integers.end(), hiss.begin()));
}

TEST_CASE("C: a model comes from a file or from memory") {
  std::ifstream file(model_path, std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  const auto from_file = processed(made([](clarica_options& o) { o.model_path = model_path; }));
  CHECK(from_file == processed(made([&](clarica_options& o) {
          o.model_data = bytes.data();
          o.model_size = bytes.size();
        })));
  CHECK(from_file != processed(made([](clarica_options&) {})));
}

TEST_CASE("C: every fault has a status and a message") {
  const auto check = [](clarica_status status, const char* part,
                        clarica_status expected = CLARICA_INVALID_ARGUMENT) {
    CHECK(status == expected);
    CHECK_MESSAGE(std::string(clarica_last_error()).contains(part), clarica_last_error());
  };
  const Handle sound = made([](clarica_options&) {});
  const auto create = [&](void (*change)(clarica_options&)) {
    const clarica_options options = options_with(change);
    clarica_enhancer* enhancer = sound.get();
    const clarica_status status = clarica_create(&options, &enhancer);
    CHECK(enhancer == nullptr);
    return status;
  };
  check(create([](clarica_options& o) { o.sample_rate = 0; }), "8000 to 192000");
  check(create([](clarica_options& o) { o.channels = -1; }), "1 to 64");
  check(create([](clarica_options& o) { o.block_size = -1; }), "block_size");
  check(create([](clarica_options& o) { o.max_attenuation_db = NAN; }), "0 to 120");
  check(create([](clarica_options& o) { o.preset = "loud"; }), "no preset");
  check(create([](clarica_options& o) { o.preset = nullptr; }), "null");
  check(create([](clarica_options& o) { o.reserved[3] = 1; }), "later release");
  check(create([](clarica_options& o) { o.model_size = 3; }), "model_data is null");
  check(create([](clarica_options& o) { o.model_path = "/no/such"; }), "/no/such",
        CLARICA_BAD_MODEL);
  check(create([](clarica_options& o) { o.preset = "hong2004"; }), "16000", CLARICA_BAD_MODEL);
  check(clarica_create(nullptr, nullptr), "null");
  float sample = 0;
  check(clarica_process(nullptr, &sample, &sample, 1), "enhancer is null");
  check(clarica_process(sound.get(), nullptr, &sample, 1), "buffer is null");
  check(clarica_process(sound.get(), &sample, &sample, SIZE_MAX), "larger");
  check(clarica_set_max_attenuation(sound.get(), 121), "0 to 120");
  check(clarica_reset(nullptr), "null");
  CHECK(clarica_process(sound.get(), nullptr, nullptr, 0) == CLARICA_OK);
  CHECK(clarica_latency(nullptr) == 0);
  clarica_destroy(nullptr);
}

}  // namespace c_test
