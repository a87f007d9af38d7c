#include "compare/pairs.hpp"

#include <algorithm>
#include <clarica/core/layout.hpp>
#include <clarica/core/resample.hpp>
#include <clarica/evaluation/mix.hpp>
#include <map>
#include <memory>
#include <mutex>

#include "files/audio_sample.hpp"
#include "files/listing.hpp"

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

using FilesByName = std::map<fs::path, std::vector<fs::path>>;

FilesByName files_by_name(const fs::path& root) {
  FilesByName by_name;
  for (const fs::path& file : files_under(root))
    by_name[name_below(root, file).replace_extension()].push_back(file);
  return by_name;
}

/// Of a.wav and a.flac, the one with the other file's extension wins.
fs::path partner_of(const fs::path& file, const std::vector<fs::path>& candidates,
                    const std::string& kind) {
  auto match = std::ranges::find(candidates, file.extension(), &fs::path::extension);
  if (candidates.size() == 1) match = candidates.begin();
  if (match == candidates.end()) {
    throw FileError(file, candidates.empty() ? "no " + kind + " file has its name"
                                             : "several " + kind + " files have its name");
  }
  return *match;
}

Pair read_recorded_pair(const std::vector<fs::path>& candidates, const fs::path& noisy_path) {
  Audio clean = read_speech(partner_of(noisy_path, candidates, "clean"));
  Audio noisy = read_speech(noisy_path);
  if (clean.sample_rate != noisy.sample_rate) {
    throw FileError(noisy_path, "its rate is " + std::to_string(noisy.sample_rate) +
                                    " Hz, but that of the clean file is " +
                                    std::to_string(clean.sample_rate) + " Hz");
  }
  return {clean.sample_rate, std::move(clean.samples), std::move(noisy.samples)};
}

/// Holds the noise that was last asked for: up to a minute of it, at the speech's rate. Threads may
/// share it.
class NoiseCache {
 public:
  std::shared_ptr<const std::vector<float>> get(const fs::path& path, int sample_rate) {
    const std::scoped_lock lock(mutex_);
    if (path != path_ || sample_rate != sample_rate_) {
      AudioReader reader = open_measurable(path);
      const std::size_t minute = std::size_t{60} * reader.sample_rate();
      const Audio noise = read_sample(reader, minute, minute / 4);
      if (std::ranges::count(noise.samples, 0.0F) == std::ssize(noise.samples))
        throw FileError(path, "the noise is silent");
      samples_ = std::make_shared<const std::vector<float>>(
          detail::resample(noise.mono(), noise.sample_rate, sample_rate));
      path_ = path;
      sample_rate_ = sample_rate;
    }
    return samples_;
  }

 private:
  std::mutex mutex_;
  fs::path path_;
  int sample_rate_ = 0;
  std::shared_ptr<const std::vector<float>> samples_;
};

/// Each speech file meets the noise at a place of its own, the same at every SNR.
Pair mix_pair(const fs::path& speech, std::size_t index, const fs::path& noise, double snr_db,
              NoiseCache& cache) {
  Audio clean = read_speech(speech);
  std::vector<float> noisy = mix_at_snr(clean.samples, *cache.get(noise, clean.sample_rate), snr_db,
                                        index * (clean.sample_rate + 1));
  return {clean.sample_rate, std::move(clean.samples), std::move(noisy)};
}

}  // namespace

std::vector<PairPlan> plan_recorded_pairs(const fs::path& clean, const fs::path& noisy) {
  const FilesByName clean_files = files_by_name(clean);
  FilesByName unmatched = clean_files;
  // One clean file is the reference for every noisy one.
  const bool one_for_all = clean_files.begin()->second[0] == clean;
  std::vector<PairPlan> plans;
  for (const fs::path& file : files_under(noisy)) {
    const fs::path name = name_below(noisy, file);
    const auto found =
        one_for_all ? clean_files.begin() : clean_files.find(fs::path(name).replace_extension());
    const std::vector<fs::path> candidates =
        found != clean_files.end() ? found->second : std::vector<fs::path>();
    if (found != clean_files.end()) unmatched.erase(found->first);
    plans.push_back({.file = name.string(), .noise = name.parent_path().string(), .read = [=] {
                       return read_recorded_pair(candidates, file);
                     }});
  }
  if (unmatched.size() == clean_files.size())
    throw FileError(noisy, "no file has the name of one in " + clean.string());
  for (const auto& [name, files] : unmatched) {
    plans.push_back({.file = name.string(), .read = [file = files[0]]() -> Pair {
                       throw FileError(file, "no noisy file has its name");
                     }});
  }
  return plans;
}

Outputs outputs_in(const fs::path& folder) {
  return [files = files_by_name(folder)](const PairPlan& plan, int sample_rate) {
    const auto found = files.find(fs::path(plan.file).replace_extension());
    const Audio audio = read_speech(partner_of(
        plan.file, found != files.end() ? found->second : std::vector<fs::path>(), "output"));
    return detail::resample(audio.samples, audio.sample_rate, sample_rate, 32, 9);
  };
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
