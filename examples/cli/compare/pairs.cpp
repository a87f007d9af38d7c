#include "compare/pairs.hpp"

#include <algorithm>
#include <clarica/core/layout.hpp>
#include <clarica/core/resample.hpp>
#include <clarica/evaluation/mix.hpp>
#include <map>
#include <memory>

#include "files/audio_sample.hpp"
#include "files/listing.hpp"
#include "text.hpp"

namespace clarica::cli {
namespace {

/// A pair is scored in memory.
constexpr std::size_t longest_pair_seconds = 600;

std::vector<fs::path> files_under(const fs::path& root) {
  std::error_code error;
  if (!fs::exists(fs::status(root, error))) throw FileError(root, error.message());
  return require_audio_files(std::span(&root, 1));
}

fs::path name_below(const fs::path& root, const fs::path& file) {
  return file == root ? file.filename() : file.lexically_relative(root);
}

AudioReader open_measurable(const fs::path& path) {
  AudioReader reader(path);
  if (reader.sample_rate() < min_sample_rate || reader.sample_rate() > max_sample_rate) {
    throw FileError(path, "its rate must be from " + std::to_string(min_sample_rate) + " to " +
                              std::to_string(max_sample_rate) + " Hz, not " +
                              std::to_string(reader.sample_rate()));
  }
  return reader;
}

Audio read_speech(const fs::path& path) {
  AudioReader reader = open_measurable(path);
  const std::size_t most = longest_pair_seconds * reader.sample_rate();
  Audio speech{.sample_rate = reader.sample_rate(), .channels = 1, .samples = {}};
  Audio block{.channels = reader.channels(),
              .samples = std::vector<float>(4096 * reader.channels())};
  while (!block.samples.empty()) {
    if (std::max(reader.frames().value_or(0), speech.samples.size()) > most) {
      throw FileError(path, "is longer than the " + std::to_string(longest_pair_seconds / 60) +
                                " minutes that can be scored; split it");
    }
    block.samples.resize(reader.read(block.samples).size());
    const std::vector<float> mono = block.mono();
    speech.samples.insert(speech.samples.end(), mono.begin(), mono.end());
  }
  return speech;
}

Pair read_recorded_pair(const std::vector<fs::path>& candidates, const fs::path& noisy_path) {
  // Of a.wav and a.flac, the one with the noisy file's extension wins.
  auto match = std::ranges::find(candidates, noisy_path.extension(), &fs::path::extension);
  if (candidates.size() == 1) match = candidates.begin();
  if (match == candidates.end()) {
    throw FileError(noisy_path, candidates.empty() ? "no clean file has its name"
                                                   : "several clean files have its name");
  }
  Audio clean = read_speech(*match);
  Audio noisy = read_speech(noisy_path);
  if (clean.sample_rate != noisy.sample_rate) {
    throw FileError(noisy_path, "its rate is " + std::to_string(noisy.sample_rate) +
                                    " Hz, but that of the clean file is " +
                                    std::to_string(clean.sample_rate) + " Hz");
  }
  // Codecs and resamplers pad the end a little.
  const std::size_t length = std::min(clean.frames(), noisy.frames());
  if (std::max(clean.frames(), noisy.frames()) > length + clean.sample_rate / 50) {
    throw FileError(noisy_path, "has " + counted(noisy.frames(), "sample") +
                                    ", but the clean file has " + std::to_string(clean.frames()));
  }
  clean.samples.resize(length);
  noisy.samples.resize(length);
  return {clean.sample_rate, std::move(clean.samples), std::move(noisy.samples)};
}

/// Holds the noise that was last asked for: up to a minute of it, at the speech's rate.
class NoiseCache {
 public:
  const std::vector<float>& get(const fs::path& path, int sample_rate) {
    if (path != path_ || sample_rate != sample_rate_) {
      AudioReader reader = open_measurable(path);
      const std::size_t minute = std::size_t{60} * reader.sample_rate();
      const Audio noise = read_sample(reader, minute, minute / 4);
      samples_ = detail::resample(noise.mono(), noise.sample_rate, sample_rate);
      path_ = path;
      sample_rate_ = sample_rate;
    }
    return samples_;
  }

 private:
  fs::path path_;
  int sample_rate_ = 0;
  std::vector<float> samples_;
};

/// Each speech file meets the noise at a place of its own, the same at every SNR.
Pair mix_pair(const fs::path& speech, std::size_t index, const fs::path& noise, double snr_db,
              NoiseCache& cache) {
  Audio clean = read_speech(speech);
  std::vector<float> noisy = mix_at_snr(clean.samples, cache.get(noise, clean.sample_rate), snr_db,
                                        index * (clean.sample_rate + 1));
  return {clean.sample_rate, std::move(clean.samples), std::move(noisy)};
}

}  // namespace

std::string PairPlan::label() const {
  return snr_db ? file + " with " + noise + " at " + brief(*snr_db) + " dB" : file;
}

std::vector<PairPlan> plan_recorded_pairs(const fs::path& clean, const fs::path& noisy) {
  const std::vector<fs::path> clean_files = files_under(clean);
  std::map<fs::path, std::vector<fs::path>> by_name;
  for (const fs::path& file : clean_files) {
    by_name[name_below(clean, file).replace_extension()].push_back(file);
  }
  std::vector<PairPlan> plans;
  bool any_match = false;
  for (const fs::path& file : files_under(noisy)) {
    const fs::path name = name_below(noisy, file);
    // One clean file is the reference for every noisy one.
    const std::vector<fs::path>& candidates =
        clean_files[0] == clean ? clean_files : by_name[fs::path(name).replace_extension()];
    any_match = any_match || !candidates.empty();
    plans.push_back(
        {.file = name.string(), .read = [=] { return read_recorded_pair(candidates, file); }});
  }
  if (!any_match) throw FileError(noisy, "no file has the name of one in " + clean.string());
  return plans;
}

std::vector<PairPlan> plan_mixtures(const fs::path& clean, const std::vector<fs::path>& noises,
                                    const std::vector<double>& snrs_db) {
  const std::vector<fs::path> speech = files_under(clean);
  const auto cache = std::make_shared<NoiseCache>();
  std::vector<PairPlan> plans;
  for (const fs::path& root : noises) {
    for (const fs::path& noise : files_under(root)) {
      for (std::size_t i = 0; i < speech.size(); ++i) {
        for (const double snr_db : snrs_db) {
          plans.push_back(
              {.file = name_below(clean, speech[i]).string(),
               .noise = name_below(root, noise).string(),
               .snr_db = snr_db,
               .read = [=, file = speech[i]] { return mix_pair(file, i, noise, snr_db, *cache); }});
        }
      }
    }
  }
  return plans;
}

}  // namespace clarica::cli
