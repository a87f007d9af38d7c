#include "train/job.hpp"

#include <algorithm>
#include <clarica/clarica.hpp>
#include <clarica/network_training.hpp>
#include <clarica/trainer/no_ica.hpp>
#include <cstddef>
#include <format>
#include <optional>
#include <string>
#include <utility>

#include "engine/run_time_policies.hpp"
#include "files/audio_sample.hpp"
#include "files/listing.hpp"
#include "files/output_file.hpp"
#include "files/progress.hpp"

namespace clarica::cli {
namespace {

// The most samples that are held of each kind of audio. At 48 kHz: 21 minutes, and 4 hours.
constexpr double basis_budget = 60e6;
constexpr double network_budget = 700e6;

/// The same share of every file, in stretches of four seconds, within a budget of samples.
std::vector<Recording> read_recordings(const std::vector<fs::path>& files, double budget,
                                       Progress& progress) {
  const double unknown = budget / static_cast<double>(files.size());
  const auto size_of = [&](const AudioReader& reader) {
    const std::optional<std::size_t> frames = reader.frames();
    return frames ? static_cast<double>(*frames * reader.channels()) : unknown;
  };
  // A pipe can be opened only once, and so is not measured first.
  double total = 0;
  for (const fs::path& file : files)
    total += fs::is_regular_file(file) ? size_of(AudioReader(file)) : unknown;

  std::vector<Recording> recordings;
  double allowance = 0;
  for (const fs::path& file : files) {
    progress.show(-1, "reading " + file.filename().string());
    AudioReader reader(file);
    allowance += std::min(budget / total, 1.0) * size_of(reader);
    const auto stretch = static_cast<std::size_t>(reader.sample_rate()) * 4;
    if (allowance < std::min(static_cast<double>(stretch * reader.channels()), size_of(reader)))
      continue;
    const Audio audio =
        read_sample(reader, static_cast<std::size_t>(allowance) / reader.channels(), stretch);
    allowance -= static_cast<double>(audio.samples.size());
    recordings.push_back({audio.mono(), audio.sample_rate});
  }
  return recordings;
}

/// Rare voices are drawn less often: the more laughs a network hears, the more knocks it keeps.
std::vector<Recording> read_speech(const std::vector<fs::path>& speech,
                                   const std::vector<fs::path>& voices, Progress& progress) {
  constexpr float rarity = 3;
  std::vector<Recording> recordings = read_recordings(speech, network_budget, progress);
  for (Recording& voice : read_recordings(voices, network_budget / rarity, progress)) {
    voice.weight = 1 / rarity;
    recordings.push_back(std::move(voice));
  }
  return recordings;
}

template <class Trainer, class Basis>
Model learn_basis(const TrainingJob& job, const std::vector<Recording>& speech, const Model& start,
                  Progress& progress) {
  // The lowest rate, since a band that only some files have would be learned from few.
  const auto lowest = std::ranges::min_element(speech, {}, &Recording::sample_rate);
  const int rate = lowest == speech.end() ? min_sample_rate : lowest->sample_rate;
  std::vector<std::vector<float>> signals;
  signals.reserve(speech.size());
  for (const Recording& recording : speech)
    signals.push_back(detail::resample(recording.samples, recording.sample_rate, rate));
  const auto show = [&](const TrainingProgress& now) {
    progress.show(static_cast<double>(now.block) / static_cast<double>(now.blocks),
                  "basis: iteration " + std::to_string(now.report.iterations));
    return true;
  };
  const auto [model, report] = train_basis<Basis, Trainer>(
      signals, {.sample_rate = rate,
                .seed = job.seed,
                .noisy = job.noisy,
                .on_progress = show,
                .keep_network = !job.from_scratch,
                .model = job.dense ? std::nullopt : std::optional(start)});
  progress.message(
      std::format("basis: {} {} iterations; objective {:g}",
                  report.converged ? "converged in" : "stopped, usable but not converged, at",
                  report.iterations, report.objective));
  return model;
}

template <class Basis>
Model learn_basis(const TrainingJob& job, const std::vector<Recording>& speech, const Model& start,
                  Progress& progress) {
  if (job.trainer == TrainingJob::Trainer::none)
    return learn_basis<detail::NoIca, Basis>(job, speech, start, progress);
  return job.trainer == TrainingJob::Trainer::natural_gradient
             ? learn_basis<NaturalGradientGgm, Basis>(job, speech, start, progress)
             : learn_basis<FastIca, Basis>(job, speech, start, progress);
}

NetworkTrainingOptions network_options(const TrainingJob& job, const fs::path& checkpoint,
                                       Progress& progress) {
  const int steps = job.steps.value_or(job.from_scratch ? from_scratch_steps : fine_tuning_steps);
  const auto show = [&progress, steps](const NetworkProgress& now) {
    const std::string line = std::format("network: step {} of {}", now.step, steps);
    progress.show(static_cast<double>(now.step) / steps, line);
    if (now.validation) {
      progress.message(std::format("{}; validation loss {:.4f}, SNR gain {:.2f} dB", line,
                                   now.validation->loss, now.validation->snr_gain_db));
    }
    return true;
  };
  return {.steps = steps,
          .fine_tune = !job.from_scratch,
          .seed = job.seed,
          .threads = job.threads,
          .checkpoint = checkpoint,
          .on_progress = show,
          .refine_basis = job.refine_basis};
}

Model starting_model(const TrainingJob& job) {
  if (!job.model.empty()) return load_model(job.model);
  return job.preset == "studio" ? model_from_bytes(engine::studio_model_bytes()) : built_in_model();
}

/// A header's array is named after its file.
std::string serialised(const Model& model, const fs::path& output) {
  if (output.extension() == ".hpp" || output.extension() == ".h")
    return model_to_header(model, output.stem().string());
  const std::vector<std::uint8_t> bytes = model_to_bytes(model);
  return {bytes.begin(), bytes.end()};
}

}  // namespace

void CLARICA_VARIANT::run_training(const TrainingJob& job) {
  const std::vector<fs::path> speech = require_audio_files(job.speech);
  const std::vector<fs::path> voices = require_audio_files(job.voices);
  const std::vector<fs::path> noise = require_audio_files(job.noise);
  const std::vector<fs::path> rooms = require_audio_files(job.rooms);
  OutputRules rules(job.force);
  for (const auto& files : {speech, voices, noise, rooms, {job.model}}) {
    for (const fs::path& file : files) rules.protect(file);
  }
  rules.check(job.output);
  Model model = starting_model(job);
  // What would fail after the work is refused before it.
  serialised(model, job.output);
  detail::net::require_trainable(model, !job.from_scratch);
  const bool learns_basis = noise.empty() || job.from_scratch || job.trainer;
  for (const fs::path& file : speech) {
    if (learns_basis && !noise.empty() && (file == "-" || fs::is_fifo(file))) {
      throw std::invalid_argument(
          "the basis and the network each read the speech, so it cannot be a pipe");
    }
  }

  Progress progress;
  if (learns_basis) {
    const std::vector<Recording> sample = read_recordings(speech, basis_budget, progress);
    model = job.dense ? learn_basis<HongBasis>(job, sample, model, progress)
                      : Model(learn_basis<SubbandBasis>(job, sample, model, progress).basis(),
                              model.network());
  }
  const fs::path checkpoint =
      noise.empty() || job.output == "-" ? "" : job.output.string() + ".checkpoint";
  if (!noise.empty()) {
    NetworkTrainingOptions options = network_options(job, checkpoint, progress);
    options.rooms = read_recordings(rooms, basis_budget, progress);
    model = engine::with_prior(job.prior, [&]<class Prior>(std::type_identity<Prior>) {
      return train_network<Prior, engine::NamedEstimator>(
                 model, read_speech(speech, voices, progress),
                 read_recordings(noise, network_budget, progress), options,
                 {.estimator = {job.estimator}})
          .model;
    });
  }
  write_file(job.output, serialised(model, job.output), rules);
  if (!checkpoint.empty()) fs::remove(checkpoint);
  progress.message("Wrote " + job.output.string() +
                   ". To see whether it helps, give it to clarica compare as --model.");
}

}  // namespace clarica::cli
