#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include "sandbox.hpp"

#include <sys/wait.h>

#include <cmath>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <map>
#include <random>
#include <sstream>

namespace clarica::cli_test {
namespace {

std::map<std::string, std::size_t> fingerprints() {
  std::map<std::string, std::size_t> result;
  for (const std::string& name : files_in(".")) {
    result[name] = std::hash<std::string>()(load_bytes(name));
  }
  return result;
}

}  // namespace

std::vector<float> speech(std::size_t count) {
  std::vector<float> samples = load(CLARICA_SPEECH_PATH).samples;
  samples.resize(count);
  return samples;
}

std::vector<float> hiss(std::size_t count, float peak, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<float> samples(count);
  for (float& x : samples) x = peak * (static_cast<float>(random()) * 0x1p-31F - 1);
  return samples;
}

std::vector<float> noisy_speech(std::size_t count) {
  std::vector<float> samples = speech(count);
  const std::vector<float> noise = hiss(count);
  for (std::size_t i = 0; i < count; ++i) samples[i] += noise[i];
  return samples;
}

double snr_between(const std::vector<float>& clean, const std::vector<float>& estimate) {
  REQUIRE(clean.size() == estimate.size());
  double signal = 0;
  double error = 1e-30;
  for (std::size_t i = 0; i < clean.size(); ++i) {
    signal += clean[i] * clean[i];
    error += std::pow(clean[i] - estimate[i], 2);
  }
  return 10 * std::log10(signal / error);
}

void save(const fs::path& path, const Clip& clip) {
  fs::create_directories(fs::absolute(path).parent_path());
  SF_INFO info{0, clip.rate, clip.channels, clip.format, 0, 0};
  SNDFILE* const file = sf_open(path.c_str(), SFM_WRITE, &info);
  REQUIRE(file != nullptr);
  if (!clip.title.empty()) sf_set_string(file, SF_STR_TITLE, clip.title.c_str());
  sf_write_float(file, clip.samples.data(), static_cast<sf_count_t>(clip.samples.size()));
  sf_close(file);
}

Clip load(const fs::path& path) {
  SF_INFO info{};
  SNDFILE* const file = sf_open(path.c_str(), SFM_READ, &info);
  REQUIRE_MESSAGE(file != nullptr, path.string());
  const char* const title = sf_get_string(file, SF_STR_TITLE);
  Clip clip{{}, info.format, info.samplerate, info.channels, title != nullptr ? title : ""};
  std::vector<float> block(1000 * info.channels);
  while (const sf_count_t frames = sf_readf_float(file, block.data(), 1000)) {
    clip.samples.insert(clip.samples.end(), block.begin(), block.begin() + frames * info.channels);
  }
  sf_close(file);
  return clip;
}

void save_bytes(const fs::path& path, const std::string& bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
}

std::string load_bytes(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

Names files_in(const fs::path& folder) {
  Names names;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) names.insert(entry.path().lexically_relative(folder).string());
  }
  return names;
}

Sandbox::Sandbox() : previous_(fs::current_path()) {
  std::string name = (fs::temp_directory_path() / "clarica-test-XXXXXX").string();
  REQUIRE(mkdtemp(name.data()) != nullptr);
  root_ = name;
  fs::create_directory(root_ / "files");
  fs::current_path(root_ / "files");
  setenv("CLARICA_COMMAND_DIR", CLARICA_COMMAND_DIR, 0);
  // A test runner in the background ignores these, and its children would too.
  for (const int number : {SIGINT, SIGHUP}) static_cast<void>(std::signal(number, SIG_DFL));
}

Sandbox::~Sandbox() {
  fs::current_path(previous_);
  fs::remove_all(root_);
}

Outcome Sandbox::run(const std::string& line) const {
  save_bytes(root_ / "line", "set -o pipefail; PATH=$CLARICA_COMMAND_DIR:$PATH\n" + line + '\n');
  // NOLINTNEXTLINE(bugprone-command-processor): the tests are shell lines.
  const int status = std::system("bash ../line </dev/null >../out 2>../err");
  return {WEXITSTATUS(status), load_bytes(root_ / "out"), load_bytes(root_ / "err")};
}

std::string Sandbox::succeeds(const std::string& line) const {
  const Outcome outcome = run(line);
  INFO(line, "\n", outcome.err);
  REQUIRE(outcome.status == 0);
  return outcome.out;
}

void Sandbox::refuses(const std::string& line, const std::string& message, int status) const {
  const auto before = fingerprints();
  const Outcome outcome = run(line);
  INFO(line, "\n", outcome.err);
  CHECK(outcome.status == status);
  CHECK(outcome.err.contains(message));
  CHECK(fingerprints() == before);
}

}  // namespace clarica::cli_test
