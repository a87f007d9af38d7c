#pragma once

#include <doctest/doctest.h>
#include <sndfile.h>

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace clarica::cli_test {

namespace fs = std::filesystem;

using Names = std::set<std::string>;

/// A sound file's contents, read and written by libsndfile alone.
struct Clip {
  std::vector<float> samples;
  int format = SF_FORMAT_WAV | SF_FORMAT_PCM_16;
  int rate = 16000;
  int channels = 1;
  std::string title{};
};

/// The start of the bundled speech, at 16 kHz.
std::vector<float> speech(std::size_t count = 24000);

/// Seeded white noise, uniform up to `peak`.
std::vector<float> hiss(std::size_t count, float peak = 0.03F, unsigned seed = 1);

/// The sum of those two.
std::vector<float> noisy_speech(std::size_t count = 24000);

/// In decibels. The lengths must be equal.
double snr_between(const std::vector<float>& clean, const std::vector<float>& estimate);

void save(const fs::path& path, const Clip& clip);
Clip load(const fs::path& path);
void save_bytes(const fs::path& path, const std::string& bytes);
std::string load_bytes(const fs::path& path);

/// Every file below a folder, hidden ones too.
Names files_in(const fs::path& folder);

/// What a command line did.
struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs each test in an empty folder of its own, with `clarica` on the path.
class Sandbox {
 public:
  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  /// Runs a line of bash, in which any command of a pipeline may fail it.
  [[nodiscard]] Outcome run(const std::string& line) const;

  /// Requires that the line succeeds, and returns its standard output.
  std::string succeeds(const std::string& line) const;  // NOLINT(modernize-use-nodiscard)

  /// Checks that the line fails with this message, and leaves the folder's files as they were.
  void refuses(const std::string& line, const std::string& message, int status = 1) const;

 private:
  fs::path previous_;
  fs::path root_;
};

}  // namespace clarica::cli_test
