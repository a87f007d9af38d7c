#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "clarica/network/bands.hpp"
#include "clarica/network/layers.hpp"
#include "clarica/network/shape.hpp"

namespace clarica::detail::net {

/// What follows from a network's shape: its bands, and where its weights and outputs lie. Streams
/// share it through their model.
///
/// A value for each band takes `group` Lanes, with band b in lane b / group of entry b % group. The
/// outputs are such sets: log odds, slopes, and the share of each shifted signal. The voice
/// follows.
struct Plan {
  Plan(const NetworkShape& shape, int frame_ms)
      : width(shape.width),
        group(std::ssize(shape.band_centres) / lane_count),
        bins(padded(std::lround(
            std::ceil(shape.band_centres.back() * static_cast<float>(frame_ms) / 500)))),
        bands(centres_in_bins(shape, frame_ms, bins), bins,
              [this](Index band) { return place(band); }),
        inverse_area(group),
        low_share(group, Lanes(0)) {
    bands.inverse_areas(inverse_area[0].data());
    const auto& centres = shape.band_centres;
    const Index low = std::upper_bound(centres.begin(), centres.end(), 8000.0F) - centres.begin();
    for (Index b = 0; b < low; ++b) low_share[0].data()[place(b)] = 1 / static_cast<float>(low);

    Index inputs = 0;
    for (const NetworkFeature& feature : shape.features) {
      inputs += inputs_of(feature);
      if (feature.periods != 0) shifts.push_back(feature.periods);
      needs_pitch = needs_pitch || feature.kind >= NetworkFeature::Kind::periodicity;
    }
    input = {0, inputs, width};
    Index next = input.end();
    for (int i = 0; i < shape.depth; ++i) {
      next = blocks.emplace_back(next, width, shape.feedback).after_mix.end();
    }
    output = {next, width, divide_up(voice_output() + (shape.detects_voice ? 1 : 0), 8) * 8};
  }

  [[nodiscard]] Index inputs_of(const NetworkFeature& feature) const {
    return feature.kind == NetworkFeature::Kind::pitch ? 2 : group + 2 * Index{feature.reach};
  }

  [[nodiscard]] Index place(Index band) const { return band % group * lane_count + band / group; }
  [[nodiscard]] Index weight_count() const { return output.end(); }
  [[nodiscard]] Index share_output(Index shift) const { return (2 + shift) * group; }
  [[nodiscard]] Index voice_output() const { return share_output(std::ssize(shifts)); }

  Index width;
  Index group;  // Bands in each.
  Index bins;   // The coefficients that the bands cover, in whole Lanes.
  Bands bands;
  std::vector<Lanes> inverse_area;
  std::vector<Lanes> low_share;  // Of each band in a mean up to 8 kHz.
  std::vector<int> shifts;       // In pitch periods, for each feature that has some.
  bool needs_pitch = false;
  Dense input;
  std::vector<Block> blocks;
  Dense output;

 private:
  static std::vector<float> centres_in_bins(const NetworkShape& shape, int frame_ms, Index bins) {
    std::vector<float> centres = shape.band_centres;
    for (float& centre : centres) centre *= static_cast<float>(frame_ms) / 500;
    centres.back() = std::max(centres.back(), static_cast<float>(bins - 1));
    return centres;
  }
};

}  // namespace clarica::detail::net
