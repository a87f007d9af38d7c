#include "files/audio_reader.hpp"

#include <algorithm>

namespace clarica::cli {

bool AudioReader::is_at_end() {
  while (rest_.empty()) {
    const std::optional<Piece> piece = source_->next();
    if (!piece) return true;
    if (piece->track == track_) rest_ = piece->samples;
  }
  return false;
}

std::span<float> AudioReader::read(std::span<float> samples) {
  const std::size_t wanted = samples.size() / channels() * channels();
  std::size_t done = 0;
  while (done < wanted && !is_at_end()) {
    const std::size_t count = std::min(wanted - done, rest_.size());
    std::ranges::copy(rest_.first(count), samples.subspan(done).begin());
    rest_ = rest_.subspan(count);
    done += count;
  }
  return samples.first(done);
}

void AudioReader::skip(std::size_t frames) {
  for (std::size_t left = frames * channels(); left > 0 && !is_at_end();) {
    const std::size_t count = std::min(left, rest_.size());
    rest_ = rest_.subspan(count);
    left -= count;
  }
}

}  // namespace clarica::cli
