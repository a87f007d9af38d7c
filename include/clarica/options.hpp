#pragma once

#include <cstdint>
#include <optional>

#include "clarica/core/rate.hpp"

namespace clarica {

inline constexpr int max_channels = 64;  ///< In one enhancer.

/// The highest maximum attenuation, in decibels: in effect, no limit.
inline constexpr float unlimited_attenuation_db = 120;

/// How much of the noise covariance the estimator is given.
enum class Covariance : std::uint8_t {
  automatic,  ///< Full for a dense basis or for iterative thresholding, and otherwise diagonal.
  diagonal,   ///< Each coefficient's variance.
  full        ///< A matrix for each block, if the noise policy has one.
};

/// The options that every enhancer takes.
struct Options {
  int sample_rate = 0;  ///< From 8,000 to 192,000 Hz. It has no default.
  int channels = 1;     ///< From 1 to 64.
  /// Whether a voice that is in several channels is kept at its place between them.
  bool link_channels = true;
  /// The most that anything is turned down, from 0 to 120 dB. The default depends on the scales.
  std::optional<float> max_attenuation_db{};
  Covariance covariance = Covariance::automatic;  ///< See Covariance.
  /// A promise that every block is a multiple of this many samples for each channel, which lowers
  /// the latency. A block that breaks it brings the usual latency back, until `reset`.
  int block_size = 1;
};

namespace detail {

inline Options checked(const Options& options) {
  checked_rate(options.sample_rate);
  require_range("channels", options.channels, 1, max_channels);
  require_range("max_attenuation_db", options.max_attenuation_db.value_or(0), 0,
                unlimited_attenuation_db);
  require_range("block_size", options.block_size, 0, 1 << 30);
  return options;
}

}  // namespace detail
}  // namespace clarica
