#include <numeric>

#include "files/audio_sample.hpp"
#include "files/progress.hpp"
#include "sandbox.hpp"

namespace clarica::cli_test {

TEST_CASE_FIXTURE(Sandbox, "a sample is bounded and spread over the whole file") {
  std::vector<float> ramp(100000);
  std::iota(ramp.begin(), ramp.end(), 0.0F);
  save("in.au", {ramp, SF_FORMAT_AU | SF_FORMAT_FLOAT});
  std::string name = "in.au";
  SUBCASE("of known length") {}
  SUBCASE("of unknown length") {
    save_bytes("in.au", load_bytes("in.au").replace(8, 4, "\xFF\xFF\xFF\xFF"));
    name = "pipe";
    succeeds("mkfifo pipe; cat in.au >pipe &");
  }
  cli::AudioReader reader(name);
  CHECK(reader.frames().has_value() == (name == "in.au"));
  const std::vector<float> sample = cli::read_sample(reader, 2000, 100).samples;
  REQUIRE(sample.size() >= 1000);
  CHECK(sample.size() <= 2000);
  CHECK(sample.front() < 10000);
  CHECK(sample.back() > 90000);
  for (std::size_t i = 100; i < sample.size(); i += 100) {
    CHECK(sample[i + 99] == sample[i] + 99);
    CHECK(sample[i] - sample[i - 100] == sample[100] - sample[0]);
  }
}

TEST_CASE_FIXTURE(Sandbox, "a short file is sampled whole") {
  save("in.wav", {hiss(2 * 700), SF_FORMAT_WAV | SF_FORMAT_FLOAT, 16000, 2});
  cli::AudioReader reader("in.wav");
  CHECK(cli::read_sample(reader, 1000, 100).samples == hiss(2 * 700));
}

TEST_CASE("a name cannot send control characters to the terminal") {
  CHECK(cli::printable("é\033[2J\n") == "é?[2J?");
}

}  // namespace clarica::cli_test
