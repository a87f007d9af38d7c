#pragma once

#include <cmath>
#include <vector>

#include "clarica/network/bands.hpp"
#include "clarica/network_training/spectrogram.hpp"

namespace clarica::detail {

/// One minus the correlation of third-octave envelopes over 384 ms, on which intelligibility rests
/// (Taal et al. 2011). It keeps the other losses from buying quiet with lost consonants.
class EnvelopeLoss {
 public:
  EnvelopeLoss() : bands_(centres(), Spectrogram::speech_bins, [](Index band) { return band; }) {}

  /// Returns the loss, and adds `weight` times its gradient to `d_power`.
  float add(const Spectrogram::Array& clean, const Spectrogram::Array& power, float weight,
            Spectrogram::Array& d_power) const {
    const Envelopes x = envelopes(clean);
    const Envelopes y = envelopes(power);
    Envelopes dy = Envelopes::Zero(lane_count, y.cols());
    const Index windows = y.cols() < length ? 0 : (y.cols() - length) / step + 1;
    float loss = 0;
    for (Index first = 0; first < windows * step; first += step) {
      const Window a = x.middleCols<length>(first);
      const float energy = a.square().sum();
      // Pauses have no envelope to keep.
      const float share = energy / (energy + 300) / static_cast<float>(windows * lane_count);
      Window d;
      loss += share * (1.0F - correlate(a, y.middleCols<length>(first), d)).sum();
      dy.middleCols<length>(first) -= weight * share * d;
    }
    dy /= 2 * y;
    for (Index t = 0; t < y.cols(); ++t) {
      bands_.spread(&dy(0, t), Spectrogram::speech_bins,
                    [&](Index i, const Lanes& value) { add_to(&d_power(i, t), value); });
    }
    return loss;
  }

 private:
  static constexpr Index length = 24;
  static constexpr Index step = 8;
  using Column = Lanes::Array;
  using Envelopes = Eigen::Array<float, lane_count, Eigen::Dynamic>;
  using Window = Eigen::Array<float, lane_count, length>;

  static std::vector<float> centres() {
    std::vector<float> bins(lane_count);
    for (int band = 0; band < lane_count; ++band) {
      bins[band] = 140 * std::exp2(static_cast<float>(band) / 3) / Spectrogram::bin_hertz;
    }
    return bins;
  }

  static Column dot(const Window& a, const Window& b) { return (a * b).rowwise().sum(); }

  static Window centred(const Window& a) { return a.colwise() - Column(a.rowwise().mean()); }

  /// Each band's correlation, and in `d` its gradient in y. As in STOI, y counts only up to 15 dB
  /// of distortion, so that one noisy moment does not outweigh the rest.
  static Column correlate(const Window& x, const Window& y, Window& d) {
    const Column y_energy = dot(y, y);
    const Window limit = x.colwise() * Column(6.62F * (y_energy / dot(x, x)).sqrt());
    const Window a = centred(x);
    const Window b = centred(y.min(limit));
    const Column b_energy = dot(b, b) + 0.01F;
    const Column scale = ((dot(a, a) + 0.01F) * b_energy).rsqrt();
    const Column correlation = dot(a, b) * scale;
    const Window d_limited = a.colwise() * scale - b.colwise() * Column(correlation / b_energy);
    const Window d_limit = d_limited * ((y - limit).max(0).min(1) * 1e30F).min(1);
    d = d_limited - d_limit + y.colwise() * Column(dot(d_limit, limit) / y_energy);
    return correlation;
  }

  [[nodiscard]] Envelopes envelopes(const Spectrogram::Array& power) const {
    Envelopes sums(lane_count, power.cols());
    for (Index t = 0; t < power.cols(); ++t)
      bands_.sum(&power(0, t), Spectrogram::speech_bins, &sums(0, t));
    return sums.sqrt();
  }

  Bands bands_;
};

}  // namespace clarica::detail
