#include "denoise/one_file.hpp"

#include <algorithm>
#include <clarica/core/sample.hpp>
#include <clarica/stream/aligner.hpp>
#include <deque>
#include <optional>
#include <vector>

#include "files/audio_writer.hpp"
#include "plot/picture.hpp"

namespace clarica::cli {
namespace {

/// The most samples that a basis is learned from.
constexpr std::size_t fitting_samples = std::size_t{1} << 19U;

/// One track on its way through an engine.
struct TrackWork {
  TrackWork(const Source& source, std::size_t track, const EngineFactory& engines)
      : engine(make(source, source.tracks()[track], engines)),
        aligner(engine->latency() * source.tracks()[track].channels) {}

  static std::unique_ptr<Engine> make(const Source& source, const Track& track,
                                      const EngineFactory& engines) {
    try {
      return engines.make(track.sample_rate, track.channels);
    } catch (const std::exception& error) {
      throw FileError(source.file()->name(), error.what());
    }
  }

  std::unique_ptr<Engine> engine;
  detail::Aligner<float> aligner;
  double start = 0;
  std::deque<float> unanswered;  // The input whose output is yet to come, for --removed.
};

/// The files of one job, from the first piece to the commit.
class JobOutputs {
 public:
  JobOutputs(const FileJob& job, const Source& source, const OutputRules& rules)
      : audio_(job.output, source, rules, job.settings) {
    if (!job.removed.empty()) {
      removed_.emplace(job.removed, source, rules,
                       OutputSettings{.gain_db = job.settings.gain_db, .sound_only = true});
    }
    if (!job.plot.empty()) plot_.emplace(job.plot, source.tracks()[0], rules);
  }

  /// Denoises a piece in place, and writes what is ready.
  void take(const Piece& piece, TrackWork& work) {
    if (piece.other != nullptr) {
      audio_.write(piece);
      return;
    }
    work.start = piece.start;
    if (plot_ && piece.track == 0) plot_->before.add(piece.samples);
    if (removed_)
      work.unanswered.insert(work.unanswered.end(), piece.samples.begin(), piece.samples.end());
    write(piece.track,
          work.aligner.next(piece.samples, [&](auto x) { work.engine->process(x, x); }), work);
  }

  void end_track(std::size_t track, TrackWork& work) {
    write(track, work.aligner.finish([&](auto x) { work.engine->process(x, x); }), work);
  }

  /// Nothing gets its name before all are whole.
  void commit() {
    audio_.finish();
    if (removed_) removed_->finish();
    if (plot_) {
      plot_->file.write(draw_before_and_after(plot_->before, plot_->after));
      plot_->file.check();
    }
    audio_.commit();
    if (removed_) removed_->commit();
    if (plot_) plot_->file.commit();
  }

 private:
  struct Plot {
    Plot(const fs::path& path, const Track& track, const OutputRules& rules)
        : file(path, rules), before(track.sample_rate, track.channels), after(before) {}

    OutputFile file;
    Spectrogram before;
    Spectrogram after;
  };

  void write(std::size_t track, std::span<float> samples, TrackWork& work) {
    audio_.write({track, samples, work.start});
    if (plot_ && track == 0) plot_->after.add(samples);
    if (!removed_) return;
    for (float& x : samples) {
      x = detail::from_sample(work.unanswered.front()) - x;
      work.unanswered.pop_front();
    }
    removed_->write({track, samples, work.start});
  }

  AudioWriter audio_;
  std::optional<AudioWriter> removed_;
  std::optional<Plot> plot_;
};

/// A file gives stretches from all over. A stream is read once, so it gives its beginning, which
/// is returned.
std::vector<float> fit_to_input(Engine& engine, Source& source, std::size_t track,
                                const fs::path& path) {
  if (!source.file()->is_stream()) {
    AudioReader again(open_source(source.file(), path), track);
    engine.fit(read_sample(again, fitting_samples / again.channels(), 8192).samples);
    return {};
  }
  std::vector<float> start;
  for (std::optional<Piece> piece; start.size() < fitting_samples && (piece = source.next());) {
    start.insert(start.end(), piece->samples.begin(), piece->samples.end());
  }
  engine.fit(start);
  return start;
}

}  // namespace

void denoise_file(const FileJob& job, const EngineFactory& engines, const OutputRules& rules,
                  const FileProgress& progress) {
  const std::unique_ptr<Source> source = open_source(job.input);
  const std::vector<Track>& tracks = source->tracks();
  std::vector<TrackWork> work;
  work.reserve(tracks.size());
  for (std::size_t i = 0; i < tracks.size(); ++i) work.emplace_back(*source, i, engines);
  JobOutputs outputs(job, *source, rules);
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    if (!work[i].engine->learns_from_input()) continue;
    std::vector<float> start = fit_to_input(*work[i].engine, *source, i, job.input);
    outputs.take({i, start}, work[i]);
  }

  const auto length = static_cast<double>(tracks[0].frames.value_or(0));
  double done = 0;
  while (const std::optional<Piece> piece = source->next()) {
    outputs.take(*piece, work[piece->track]);
    if (piece->track == 0)
      done += static_cast<double>(piece->samples.size()) / static_cast<double>(tracks[0].channels);
    progress(done / tracks[0].sample_rate, length > 0 ? done / length : -1);
  }
  for (std::size_t i = 0; i < tracks.size(); ++i) outputs.end_track(i, work[i]);
  outputs.commit();
}

}  // namespace clarica::cli
