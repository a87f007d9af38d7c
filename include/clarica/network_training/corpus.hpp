#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "clarica/core/error.hpp"
#include "clarica/core/layout.hpp"
#include "clarica/core/resample.hpp"
#include "clarica/network_training/effects.hpp"
#include "clarica/network_training/spectrogram.hpp"

namespace clarica {

/// One channel of audio.
struct Recording {
  std::vector<float> samples;  ///< At any level.
  int sample_rate = 0;         ///< In hertz.
  float weight = 1;            ///< Multiplies its chance of being drawn: from 0.001 to 1,000.
};

namespace detail {

/// A recording as training holds it.
struct Sound {
  Signal samples;
  int sample_rate;
  float weight;
};

/// The recordings that last this long and are not constant, each with a peak of 1.
inline std::vector<Sound> usable(std::vector<Recording> recordings, const std::string& kind,
                                 float shortest_seconds) {
  std::vector<Sound> sounds;
  for (Recording& recording : recordings) {
    Signal signal(recording.samples.begin(), recording.samples.end());
    recording.samples = std::vector<float>();
    if (!std::all_of(signal.begin(), signal.end(), is_finite)) {
      refuse("the training " + kind + " holds a NaN or an infinity");
    }
    const int rate = checked_rate(recording.sample_rate);
    require_range("a recording's weight", recording.weight, 1e-3, 1e3);
    if (static_cast<float>(signal.size()) < shortest_seconds * static_cast<float>(rate) ||
        view(signal).maxCoeff() == view(signal).minCoeff()) {
      continue;
    }
    view(signal) /= view(signal).abs().maxCoeff();
    sounds.push_back({std::move(signal), rate, recording.weight});
  }
  return sounds;
}

/// The frequency over which a recording is empty, as after a codec or a lower sample rate: the last
/// whose mean power is within 65 dB of the strongest over 200 Hz.
inline float bandwidth_of(const Sound& recording) {
  Spectrogram spectrogram(16000);  // Only its frames' length matters.
  Spectrogram::Spectra spectra;
  const std::size_t size = spectrogram.bins();
  const std::span<const float> signal = recording.samples;
  Eigen::ArrayXf power = Eigen::ArrayXf::Zero(spectrogram.bins());
  for (std::size_t n = 0; n + size <= signal.size(); n += std::max(size, signal.size() / 500)) {
    spectrogram.analyse(signal.subspan(n, size), spectra);
    power += spectra.re.col(0).square() + spectra.im.col(0).square();
  }
  const float bin_hertz = static_cast<float>(recording.sample_rate) / static_cast<float>(2 * size);
  const float least =
      3e-7F * power.tail(power.size() - static_cast<Index>(200 / bin_hertz)).maxCoeff();
  Index end = power.size();
  while (end > 1 && power[end - 1] < least) --end;
  return static_cast<float>(end) * bin_hertz;
}

/// Reads signals at any speed, and removes what would alias.
class Player {
 public:
  Player() {
    for (int i = 0; i < 28; ++i) filters_.emplace_back(std::pow(ratio, -i), 8, 6);
  }

  /// Sets out[n] to the signal at `start` + n `step`, keeping `band` of the output's bandwidth.
  void play(std::span<const float> in, double start, double step, std::span<float> out,
            double band = 1) const {
    const Index nearest = std::lround(std::log(step / band) / std::log(ratio));
    filters_[std::clamp<Index>(nearest, 0, std::ssize(filters_) - 1)].read(in, start, step, out);
  }

 private:
  static constexpr double ratio = 1.12;

  std::vector<Resampler> filters_;
};

/// Recordings to draw excerpts from. The chance of each grows as its length up to two minutes, and
/// then as the root of that. So neither one long file nor many short ones swamp the rest.
class Corpus {
 public:
  /// The last twentieth of each recording, or every twentieth short one, is held out to validate.
  enum class Part : bool { training, validation };

  /// A bandwidth over this counts as wide, in hertz.
  static constexpr float wide = 9000;

  struct Excerpt {
    Signal samples;
    float bandwidth;  // The least among its recordings, as played.
  };

  Corpus(std::vector<Recording> recordings, const std::string& kind)
      : recordings_(usable(std::move(recordings), kind, 0.1F)) {
    double seconds = 0;
    for (Sound& recording : recordings_) {
      view(recording.samples) -= view(recording.samples).mean();
      set_rms(recording.samples, 1);
      seconds += static_cast<double>(recording.samples.size()) / recording.sample_rate;
    }
    if (seconds < 2) {
      refuse("too little training " + kind +
             ": it needs two seconds that are not silent or constant");
    }
    const bool few = recordings_.size() < 20;
    for (std::size_t i = 0; i < recordings_.size(); ++i) {
      const std::size_t length = recordings_[i].samples.size();
      const bool is_long = length >= std::size_t{20} * recordings_[i].sample_rate;
      const std::size_t whole_or_none = i % 20 == 19 ? length : 0;
      split(recordings_[i], is_long || few ? length / 20 : whole_or_none);
    }
  }

  Corpus(const Corpus&) = delete;  // The pieces point into it.
  Corpus(Corpus&&) = default;
  Corpus& operator=(const Corpus&) = delete;
  Corpus& operator=(Corpus&&) = default;
  ~Corpus() = default;

  /// The chance that a recording drawn at random is wide.
  [[nodiscard]] float wide_share() const {
    const auto& wide_ones = pieces_[0][1];
    return wide_ones.empty()
               ? 0
               : wide_ones.back().running_chance / pieces_[0][0].back().running_chance;
  }

  /// A random stretch at this speed, from the wide recordings if asked and if there are any. Short
  /// recordings follow one another until the length is filled.
  [[nodiscard]] Excerpt draw(Part part, bool only_wide, float speed, const Player& player,
                             Take& take) const {
    const auto& pools = pieces_[static_cast<std::size_t>(part)];
    const std::vector<Piece>& pool = only_wide && !pools[1].empty() ? pools[1] : pools[0];
    Excerpt out{Signal(take.length), take.rate / 2};
    for (std::span<float> rest = out.samples; !rest.empty();) {
      const float point = take.random.uniform(0, pool.back().running_chance);
      const Piece& piece = *std::partition_point(
          pool.begin(), pool.end() - 1, [&](const Piece& p) { return p.running_chance < point; });
      const double step = speed * piece.rate / take.rate;
      const auto available =
          static_cast<std::size_t>(static_cast<double>(piece.samples.size()) / step);
      const std::size_t count = std::min(rest.size(), available);
      const auto start =
          static_cast<double>(take.random.below(static_cast<Index>(available - count) + 1));
      player.play(piece.samples, start * step, step, rest.first(count));
      out.bandwidth = std::min(out.bandwidth, speed * piece.bandwidth);
      rest = rest.subspan(count);
    }
    return out;
  }

 private:
  struct Piece {
    std::span<const float> samples;
    float rate;
    float bandwidth;
    float running_chance;
  };

  void split(const Sound& recording, std::size_t held_out) {
    const std::span<const float> signal = recording.samples;
    const auto rate = static_cast<float>(recording.sample_rate);
    const float bandwidth = bandwidth_of(recording);
    const std::array parts{signal.first(signal.size() - held_out), signal.last(held_out)};
    for (std::size_t part = 0; part < 2; ++part) {
      const float seconds = static_cast<float>(parts[part].size()) / rate;
      for (std::size_t i = 0; i < (bandwidth > wide ? 2U : 1U) && seconds > 0; ++i) {
        std::vector<Piece>& pool = pieces_[part][i];
        const float before = pool.empty() ? 0 : pool.back().running_chance;
        const float chance = recording.weight * std::min(seconds, std::sqrt(120 * seconds));
        pool.push_back({parts[part], rate, bandwidth, before + chance});
      }
    }
  }

  std::vector<Sound> recordings_;
  std::array<std::array<std::vector<Piece>, 2>, 2> pieces_;  // By part; all, then the wide ones.
};

}  // namespace detail
}  // namespace clarica
