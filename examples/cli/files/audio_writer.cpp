#include "files/audio_writer.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "files/container_sink.hpp"
#include "files/formats.hpp"
#include "files/rare_formats.hpp"
#include "text.hpp"

namespace clarica::cli {

AudioWriter::AudioWriter(const fs::path& path, const Source& source, const OutputRules& rules,
                         const OutputSettings& settings)
    : path_(path),
      tracks_(source.tracks()),
      gain_db_(settings.gain_db),
      file_(path, rules),
      tallies_(tracks_.size()) {
  if (is_standard_stream(path) && isatty(STDOUT_FILENO) != 0)
    throw FileError(file_.name(), "is a terminal");
  if (is_rare_output(path) && tracks_.size() > 1)
    throw FileError(path, "its format holds one audio track");
  if (is_rare_output(path)) {
    sink_ = open_rare_sink(path, tracks_[0], file_);
  } else {
    sink_ = std::make_unique<ContainerSink>(path, source, settings, file_);
  }
}

void AudioWriter::write(Piece piece) {
  if (piece.other != nullptr) {
    sink_->write(piece);
    return;
  }
  if (piece.samples.empty()) return;
  Tally& tally = tallies_[piece.track];
  tally.samples += piece.samples.size();
  samples_.resize(piece.samples.size());
  const auto gain = static_cast<float>(std::pow(10, gain_db_ / 20));
  std::ranges::transform(piece.samples, samples_.begin(), [=](float x) { return gain * x; });
  if (const Encoding encoding = sink_->storage(piece.track).encoding;
      encoding.kind == Encoding::Kind::integer) {
    // A float has 24 bits, so the top of a deeper range is the float under 1.
    const float steps = std::ldexp(1.0F, encoding.bits - 1);
    const float top = 1 - std::ldexp(1.0F, std::max(1 - encoding.bits, -24));
    for (float& x : samples_) {
      tally.clipped += std::abs(x) > 1 ? 1 : 0;
      tally.peak = std::max(tally.peak, std::abs(x));
      x = std::clamp(std::rint(x * steps) / steps, -1.0F, top);
    }
  }
  piece.samples = samples_;
  sink_->write(piece);
}

/// Audio that was within full scale overshoots it a little once it is filtered or coded, and there
/// it saturates. Floats may lie anywhere, and are not to be cut.
void AudioWriter::require_unclipped(std::size_t track) const {
  const Tally& tally = tallies_[track];
  const Encoding::Kind kind = tracks_[track].encoding.kind;
  const double over_db = 20 * std::log10(std::max(tally.peak, 1.0F));
  const bool often = tally.clipped * (kind == Encoding::Kind::lossy ? 100 : 1000) > tally.samples;
  const bool anywhere = kind == Encoding::Kind::floating || gain_db_ > 0;
  if (anywhere ? over_db > 0.5 || often : kind == Encoding::Kind::lossy && often) {
    throw FileError(file_.name(), "its integers would clip " + counted(tally.clipped, "sample") +
                                      " that peak " + fixed(over_db, 1) +
                                      " dB over full scale; add --gain " +
                                      fixed(std::floor(10 * (gain_db_ - over_db)) / 10, 1));
  }
}

void AudioWriter::read_back() const {
  std::vector<std::size_t> samples(tracks_.size());
  std::vector<Track> found;
  try {
    const std::unique_ptr<Source> source =
        open_source(std::make_shared<InputFile>(file_.partial_path(), path_), path_);
    found = source->tracks();
    samples.resize(found.size());
    while (const std::optional<Piece> piece = source->next())
      samples[piece->track] += piece->samples.size();
  } catch (const FileError& error) {
    throw FileError(file_.name(), std::string("would not read back whole; use another format (") +
                                      error.what() + ")");
  }
  bool whole = found.size() == tracks_.size();
  for (std::size_t i = 0; whole && i < found.size(); ++i) {
    const Track& track = tracks_[i];
    const std::size_t written = tallies_[i].samples;
    const std::size_t padding = sink_->storage(i).padding * track.channels;
    const bool placed = track.channels <= 2 || track.speakers == 0 || found[i].speakers == 0 ||
                        are_same_places(track.speakers, found[i].speakers);
    whole = found[i].sample_rate == track.sample_rate && found[i].channels == track.channels &&
            placed && samples[i] >= written && samples[i] <= written + padding;
  }
  if (!whole) {
    throw FileError(file_.name(),
                    "its format would change the length, the rate or the channels of the audio; "
                    "use .wav or .flac");
  }
}

void AudioWriter::finish() {
  for (std::size_t track = 0; track < tracks_.size(); ++track) require_unclipped(track);
  sink_->finish();
  const bool any =
      std::ranges::any_of(tallies_, [](const Tally& tally) { return tally.samples > 0; });
  if (any && !is_standard_stream(path_)) read_back();
}

}  // namespace clarica::cli
