#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "clarica/core/error.hpp"
#include "clarica/core/layout.hpp"
#include "clarica/core/resample.hpp"
#include "clarica/learning/effects.hpp"

namespace clarica {

/// One channel of audio.
struct Recording {
  std::vector<float> samples;  ///< At any level.
  int sample_rate = 0;         ///< In hertz.
};

namespace detail {

/// Recordings to draw excerpts from. The chance of each grows as the root of its length, so that
/// one long file neither swamps the rest nor counts as little as a short one.
class Corpus {
 public:
  /// The last twentieth of each recording, or every twentieth short one, is held out to validate.
  enum class Part : bool { training, validation };

  Corpus(std::vector<Recording> recordings, const std::string& kind) {
    std::size_t total = 0;
    for (Recording& recording : recordings) {
      if (!std::all_of(recording.samples.begin(), recording.samples.end(), is_finite)) {
        refuse("the training " + kind + " holds a NaN or an infinity");
      }
      Signal signal =
          resample(recording.samples, checked_rate(recording.sample_rate), network_rate, 24, 7);
      recording.samples = Signal();
      if (signal.size() < shortest || view(signal).maxCoeff() == view(signal).minCoeff()) continue;
      view(signal) /= view(signal).abs().maxCoeff();
      view(signal) -= view(signal).mean();
      set_rms(signal, 1);
      total += signal.size();
      signals_.push_back(std::move(signal));
    }
    if (total < 2 * network_rate) {
      refuse("too little training " + kind +
             ": it needs two seconds that are not silent or constant");
    }
    for (std::size_t i = 0; i < signals_.size(); ++i) split(signals_[i], i % 20 == 19);
    // Too little to hold any out.
    if (pieces(Part::validation).empty()) validation_ = training_;
  }

  /// A random stretch, played faster or slower by up to this log ratio. Short recordings follow
  /// one another until the length is filled.
  [[nodiscard]] Signal draw(Part part, Index length, float speed_spread, Random& random) const {
    Signal out(length);
    const double step = std::exp(random.uniform(-speed_spread, speed_spread));
    for (std::span<float> rest = out; !rest.empty();) {
      const std::span<const float> source = pick(part, random);
      const auto available = static_cast<std::size_t>(static_cast<double>(source.size()) / step);
      const std::size_t count = std::min(rest.size(), available);
      const auto start =
          static_cast<double>(random.below(static_cast<Index>(available - count) + 1));
      if (speed_spread > 0) {
        resampler_.read(source, start * step, step, rest.first(count));
      } else {
        std::copy_n(source.begin() + static_cast<Index>(start), count, rest.begin());
      }
      rest = rest.subspan(count);
    }
    return out;
  }

 private:
  static constexpr std::size_t shortest = network_rate / 10;

  struct Piece {
    std::span<const float> samples;
    float running_chance;
  };

  [[nodiscard]] const std::vector<Piece>& pieces(Part part) const {
    return part == Part::training ? training_ : validation_;
  }

  void split(std::span<const float> signal, bool hold_out_if_short) {
    const auto add = [](std::vector<Piece>& pieces, std::span<const float> samples) {
      if (samples.empty()) return;
      const float before = pieces.empty() ? 0 : pieces.back().running_chance;
      pieces.push_back({samples, before + std::sqrt(static_cast<float>(samples.size()))});
    };
    std::size_t held = signal.size() / 20;
    if (held < network_rate) held = hold_out_if_short ? signal.size() : 0;
    add(training_, signal.first(signal.size() - held));
    add(validation_, signal.last(held));
  }

  std::span<const float> pick(Part part, Random& random) const {
    const std::vector<Piece>& from = pieces(part);
    const float point = random.uniform(0, from.back().running_chance);
    return std::partition_point(from.begin(), from.end() - 1,
                                [&](const Piece& piece) { return piece.running_chance < point; })
        ->samples;
  }

  std::vector<Signal> signals_;
  std::vector<Piece> training_;
  std::vector<Piece> validation_;
  Resampler resampler_{1, 8, 5};
};

}  // namespace detail
}  // namespace clarica
