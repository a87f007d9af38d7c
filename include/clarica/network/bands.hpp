#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "clarica/core/lane_tools.hpp"

namespace clarica::detail {

/// Overlapping triangular bands over a spectrum. Each rises from the centre before its own and
/// falls to the one after, so between the first and last centres they sum to one.
class Bands {
 public:
  /// `centres` are in bins, and `place(band)` is where a band's value is kept.
  template <class Place>
  Bands(const std::vector<float>& centres, Index bins, Place place) {
    const auto count = static_cast<Index>(centres.size());
    for (Index band = 0; band < count; ++band) {
      const float centre = centres[band];
      const float low = band > 0 ? centres[band - 1] : centre - 1;
      const float high = band + 1 < count ? centres[band + 1] : centre + 1;
      float area = 0;
      const Index lowest = static_cast<Index>(std::max(low, 0.0F)) / lane_count * lane_count;
      for (Index first = lowest; first < bins && static_cast<float>(first) < high;
           first += lane_count) {
        Lanes weights;
        for (Index i = 0; i < lane_count; ++i) {
          const auto bin = static_cast<float>(first + i);
          weights[i] = std::max(
              std::min((bin - low) / (centre - low), (high - bin) / (high - centre)), 0.0F);
        }
        if (weights.sum() > 0) pieces_.push_back({weights, first, place(band)});
        area += weights.sum();
      }
      bands_.push_back({static_cast<Index>(pieces_.size()), place(band), area});
    }
    for (Index first = 0; first < bins; first += lane_count) {
      for (const Piece& piece : pieces_) {
        if (piece.first == first) by_bin_.push_back(piece);
      }
    }
  }

  /// Each band's weighted sum of the first `bins` bins, a multiple of 16.
  CLARICA_FLATTEN void sum(const float* spectrum, Index bins, float* values) const {
    Index i = 0;
    for (const Band& band : bands_) {
      Lanes total = 0;
      for (; i < band.end; ++i) {
        if (pieces_[i].first < bins)
          total += pieces_[i].weights * load(spectrum + pieces_[i].first);
      }
      values[band.place] = total.sum();
    }
  }

  /// The transpose of `sum`, which interpolates: calls `output(first bin, Lanes)` where bands lie.
  template <class Output>
  void spread(const float* values, Index bins, Output output) const {
    for (auto piece = by_bin_.begin(); piece != by_bin_.end() && piece->first < bins;) {
      const Index first = piece->first;
      Lanes total = 0;
      for (; piece != by_bin_.end() && piece->first == first; ++piece) {
        total += piece->weights * values[piece->place];
      }
      output(first, total);
    }
  }

  /// One over each band's sum of weights.
  void inverse_areas(float* values) const {
    for (const Band& band : bands_) values[band.place] = 1 / std::max(band.area, 1e-3F);
  }

 private:
  /// A band's weights in one Lanes of bins.
  struct Piece {
    Lanes weights;
    Index first;
    Index place;
  };

  struct Band {
    Index end;  // Of its pieces.
    Index place;
    float area;
  };

  std::vector<Band> bands_;
  std::vector<Piece> pieces_;
  std::vector<Piece> by_bin_;
};

}  // namespace clarica::detail
