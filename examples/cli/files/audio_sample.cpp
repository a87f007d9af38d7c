#include "files/audio_sample.hpp"

#include <algorithm>
#include <span>

namespace clarica::cli {
namespace {

/// Appends up to `frames`, and returns whether there were that many. Memory grows with what the
/// file really holds, not with what its header claims.
bool append(AudioReader& reader, std::size_t frames, std::vector<float>& samples) {
  while (frames > 0) {
    const std::size_t step = std::min<std::size_t>(frames, 4096);
    const std::size_t held = samples.size();
    samples.resize(held + step * reader.channels());
    const std::size_t count = reader.read(std::span(samples).subspan(held)).size();
    samples.resize(held + count);
    if (count < step * reader.channels()) return false;
    frames -= step;
  }
  return true;
}

void keep_every_other(std::vector<float>& samples, std::size_t stretch) {
  std::size_t kept = stretch;
  for (std::size_t from = 2 * stretch; from < samples.size(); from += 2 * stretch) {
    std::copy_n(&samples[from], stretch, &samples[kept]);
    kept += stretch;
  }
  samples.resize(kept);
}

/// With no length to plan by, the spacing doubles whenever the room is used up.
void sample_stream(AudioReader& reader, std::size_t count, std::size_t stretch,
                   std::vector<float>& samples) {
  const std::size_t size = stretch * reader.channels();
  std::size_t spacing = 1;
  for (std::size_t index = 0; !reader.is_at_end(); ++index) {
    if (index % spacing == 0 && samples.size() == count * size) {
      keep_every_other(samples, size);
      spacing *= 2;
    }
    if (index % spacing == 0 && samples.size() < count * size) {
      append(reader, stretch, samples);
    } else {
      reader.skip(stretch);
    }
  }
}

}  // namespace

std::vector<float> Audio::channel(std::size_t index) const {
  std::vector<float> result(frames());
  for (std::size_t i = 0; i < result.size(); ++i) result[i] = samples[i * channels + index];
  return result;
}

std::vector<float> Audio::mono() const {
  std::vector<float> result(frames());
  for (std::size_t i = 0; i < samples.size(); ++i) {
    result[i / channels] += samples[i] / static_cast<float>(channels);
  }
  return result;
}

Audio read_sample(AudioReader& reader, std::size_t max_frames, std::size_t stretch_frames) {
  Audio audio{.sample_rate = reader.sample_rate(), .channels = reader.channels(), .samples = {}};
  if (max_frames == 0) return audio;
  const std::size_t stretch = std::clamp<std::size_t>(stretch_frames, 1, max_frames);
  const std::size_t count = max_frames / stretch;
  const std::optional<std::size_t> length = reader.frames();
  if (!length) {
    sample_stream(reader, count, stretch, audio.samples);
  } else if (*length <= max_frames) {
    append(reader, max_frames, audio.samples);
  } else {
    const std::size_t gap = *length / count - stretch;
    for (std::size_t i = 0; i < count; ++i) {
      reader.skip(i == 0 ? gap / 2 : gap);
      append(reader, stretch, audio.samples);
    }
  }
  return audio;
}

}  // namespace clarica::cli
