#include "denoise/one_file.hpp"

#include <clarica/stream/aligner.hpp>
#include <optional>
#include <vector>

#include "files/audio_writer.hpp"
#include "plot/picture.hpp"

namespace clarica::cli {
namespace {

std::unique_ptr<Engine> engine_for(const AudioReader& reader, const EngineFactory& engines) {
  try {
    return engines.make(reader.sample_rate(), reader.channels());
  } catch (const std::exception& error) {
    throw FileError(reader.name(), error.what());
  }
}

/// A file gives stretches from all over. Standard input is read once, so it gives its beginning.
void fit_to_input(Engine& engine, AudioReader& reader, const fs::path& path) {
  const std::size_t frames = (std::size_t{1} << 19U) / reader.channels();
  std::error_code ignored;
  if (is_standard_stream(path) || !fs::is_regular_file(path, ignored)) {
    engine.fit(reader.preview(frames));
  } else {
    AudioReader sampler(path);
    engine.fit(read_sample(sampler, frames, 8192).samples);
  }
}

/// The files of one job, from the first block to the commit.
class Outputs {
 public:
  Outputs(const FileJob& job, const AudioReader& reader, const OutputRules& rules)
      : audio_(job.output, reader, rules) {
    if (!job.plot.empty()) plot_ = std::make_unique<Plot>(job.plot, reader, rules);
  }

  void see_input(std::span<const float> samples) {
    if (plot_) plot_->before.add(samples);
  }

  void write(std::span<const float> samples) {
    audio_.write(samples);
    if (plot_) plot_->after.add(samples);
  }

  void commit() {
    if (plot_) {
      plot_->file.write(draw_before_and_after(plot_->before, plot_->after, ImageFormat::png));
      plot_->file.check();
    }
    audio_.commit();
    if (plot_) plot_->file.commit();
  }

 private:
  struct Plot {
    Plot(const fs::path& path, const AudioReader& reader, const OutputRules& rules)
        : file(path, rules), before(reader.sample_rate(), reader.channels()), after(before) {}

    OutputFile file;
    Spectrogram before;
    Spectrogram after;
  };

  AudioWriter audio_;
  std::unique_ptr<Plot> plot_;
};

}  // namespace

void denoise_file(const FileJob& job, const EngineFactory& engines, const OutputRules& rules,
                  const FileProgress& progress) {
  AudioReader reader(job.input);
  const std::unique_ptr<Engine> engine = engine_for(reader, engines);
  Outputs outputs(job, reader, rules);
  if (engine->learns_from_input()) fit_to_input(*engine, reader, job.input);

  detail::Aligner<float> aligner(engine->latency() * reader.channels());
  const auto process = [&](std::span<float> samples) { engine->process(samples, samples); };

  // A pipe may be live, so it waits for no more than 20 ms.
  const std::size_t block_frames = reader.is_stream() ? reader.sample_rate() / 50 : 8192;
  std::vector<float> block(block_frames * reader.channels());
  const auto length = static_cast<double>(reader.frames().value_or(0));
  double done = 0;
  for (std::span<float> samples = reader.read(block); !samples.empty();
       samples = reader.read(block)) {
    outputs.see_input(samples);
    outputs.write(aligner.next(samples, process));
    done += static_cast<double>(samples.size()) / static_cast<double>(reader.channels());
    progress(done / reader.sample_rate(), length > 0 ? done / length : -1);
  }
  outputs.write(aligner.finish(process));
  outputs.commit();
}

}  // namespace clarica::cli
