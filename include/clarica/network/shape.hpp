#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "clarica/core/lanes.hpp"
#include "clarica/core/sample.hpp"

namespace clarica {

/// Something that a network is told about each band. Saved models depend on every constant in these
/// definitions, so a changed feature is a new kind.
struct NetworkFeature {
  /// Each is the log of a ratio, so that none has a level.
  enum class Kind : std::uint8_t {
    change,  ///< The band's energy, over its own running mean.
    level,   ///< Its energy, over the mean of those means up to 8 kHz.
    snr,     ///< Its energy, over that of its tracked noise.
    /// What a shift by some pitch periods leaves of its energy. The network may also take the
    /// shifted signal as the prior's mean.
    periodicity,
    pitch,  ///< Two values for all bands: how periodic the frame is, and its period.
    /// As `periodicity`, for the mean of the shifts by some periods earlier and later. Where the
    /// later one has yet to arrive, the earlier stands in.
    two_sided
  };

  Kind kind = Kind::change;  ///< Which it is.
  int reach = 0;             ///< Bands that a group sees on each side of its own, up to 16.
  /// Of `periodicity`: from -2 (earlier) to 2 (later), but not 0. Of `two_sided`: 1 or 2.
  int periods = 0;
  /// Which frame it tells of: from 0 for the newest, up to the look-ahead for the one that the
  /// network answers for. Later periods need at least 1.
  int age = 0;

  /// Member by member.
  bool operator==(const NetworkFeature&) const = default;
};

/// Band centres from 0 Hz, `spacing` apart at first and then in equal ratios, with `count` of them
/// up to `top`.
inline std::vector<float> spaced_bands(int count, float spacing, float top) {
  std::vector<float> centres(std::max(count, 1));
  double low = 0;
  double high = 1;
  for (int trial = 0; trial < 40; ++trial) {
    const double ratio = (low + high) / 2;
    for (int i = 1; i < count; ++i) {
      // Over 8 kHz speech has little detail, and bands are four times as wide.
      const double from = centres[i - 1];
      const double step = std::max<double>(spacing, (from < 8000 ? 1 : 4) * ratio * from);
      centres[i] = static_cast<float>(std::min(from + step, 1e9));
    }
    (centres.back() > top ? high : low) = ratio;
  }
  return centres;
}

/// What a network sees, and how it is built. The defaults are those of `Enhancer<>`.
struct NetworkShape {
  /// In hertz, rising from 0. They form 16 equal groups, which share all weights but the biases.
  std::vector<float> band_centres = spaced_bands(80, 50, 19975);
  /// The network's inputs.
  std::vector<NetworkFeature> features{{NetworkFeature::Kind::change, 4},
                                       {NetworkFeature::Kind::level, 6},
                                       {NetworkFeature::Kind::snr, 5},
                                       {NetworkFeature::Kind::two_sided, 3, 1},
                                       {NetworkFeature::Kind::pitch}};
  int width = 40;             ///< Channels in each group: a multiple of 8, up to 256.
  int depth = 3;              ///< Recurrent blocks, up to 16.
  int feedback = 40;          ///< How many channels of its own state a recurrent cell reads.
  int look_ahead = 0;         ///< Frames that it sees past the one that it answers for, up to 8.
  bool detects_voice = true;  ///< Whether it also gives the voice probability.

  /// Member by member.
  bool operator==(const NetworkShape&) const = default;
};

namespace detail::net {

inline bool is_sound(const NetworkFeature& feature, int look_ahead) {
  using enum NetworkFeature::Kind;
  if (feature.kind > two_sided || feature.reach < 0 || feature.reach > 16) return false;
  if (feature.age < 0 || feature.age > look_ahead) return false;
  if (feature.kind == two_sided) return feature.periods == 1 || feature.periods == 2;
  if (feature.kind != periodicity) return feature.periods == 0;
  return feature.periods != 0 && feature.periods >= -2 &&
         feature.periods <= (feature.age > 0 ? 2 : 0);
}

/// What is wrong with a shape; null if nothing is.
inline const char* fault_of(const NetworkShape& shape) {
  const std::vector<float>& centres = shape.band_centres;
  if (centres.empty() || centres.size() > 256 || centres.size() % lane_count != 0) {
    return "bands must number a multiple of 16, up to 256";
  }
  if (!std::all_of(centres.begin(), centres.end(), is_finite) || centres[0] != 0 ||
      centres.back() < 4000 || centres.back() > 96000 ||
      std::adjacent_find(centres.begin(), centres.end(),
                         [](float a, float b) { return b < a + 1; }) != centres.end()) {
    return "band centres must rise from 0 to between 4,000 and 96,000 Hz";
  }
  if (shape.width < 8 || shape.width > 256 || shape.width % 8 != 0) {
    return "width must be a multiple of 8, up to 256";
  }
  if (shape.depth < 1 || shape.depth > 16) return "depth must be from 1 to 16";
  if (shape.feedback < 0 || shape.feedback > shape.width)
    return "feedback must be from 0 to its width";
  if (shape.look_ahead < 0 || shape.look_ahead > 8) return "look-ahead must be from 0 to 8";
  if (shape.features.empty() || shape.features.size() > 16) return "features must number 1 to 16";
  for (const NetworkFeature& feature : shape.features) {
    if (!is_sound(feature, shape.look_ahead)) {
      return "features must be of known kinds, reach up to 16 bands, be no older than the "
             "look-ahead, and shift by up to 2 periods (later ones only with an age)";
    }
  }
  return nullptr;
}

}  // namespace detail::net
}  // namespace clarica
