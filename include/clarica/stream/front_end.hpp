#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "clarica/noise/concept.hpp"
#include "clarica/stream/frame_guard.hpp"
#include "clarica/stream/offset.hpp"

namespace clarica::detail {

/// An array for each of some frames, one after another, each padded to whole Lanes.
class FrameArrays {
 public:
  FrameArrays(const Layout& layout, Index frames)
      : size_(layout.size), lanes_(layout.lanes()), values_(frames * lanes_, Lanes(1)) {}

  Values operator[](Index frame) { return {values_[frame * lanes_].data(), size_}; }

 private:
  Index size_;
  Index lanes_;
  std::vector<Lanes> values_;
};

/// Takes one channel's frames through guard, offset, basis and noise, and keeps the last few in
/// slots.
template <class Noise>
class FrontEnd {
 public:
  using Verdict = FrameGuard::Verdict;

  FrontEnd(const Setup& setup, const SettingsOf<Noise>& settings, Index slots)
      : layout_(setup.layout),
        guard_(layout_),
        offset_(layout_),
        noise_(make_policy<Noise>(setup, settings)),
        coefficients_(layout_, slots),
        energy_(layout_, slots),
        noise_variance_(layout_, slots),
        notes_(slots) {}

  /// Fills a slot. A spike is only analysed, so that it can pass unchanged.
  template <class Basis>
  Verdict observe(Basis& basis, ConstValues samples, std::int64_t position, Index slot,
                  Values centred) {
    const Verdict verdict = guard_.judge(samples);
    notes_[slot] = {verdict == Verdict::restart ? Verdict::normal : verdict, position};
    if (verdict == Verdict::spike) basis.analyse(samples, coefficients_[slot], energy_[slot]);
    if (notes_[slot].verdict != Verdict::normal) return verdict;

    if (verdict == Verdict::restart) forget();
    offset_.update(samples, guard_.typicality());
    offset_.remove(samples, centred);
    basis.analyse({centred.data(), layout_.size}, coefficients_[slot], energy_[slot]);
    notes_[slot].weight = guard_.weigh(floor_energy(energy_[slot]));
    // Up to two bins, and none over 60 Hz.
    const Index lowest = std::min<Index>(120 * layout_.size / layout_.sample_rate, 2);
    notes_[slot].speechless = offset_.hides_infrasound() && layout_.blocks() > 1 ? lowest : 0;
    noise_.update(frame(slot, samples), noise_variance_[slot]);
    return verdict;
  }

  /// A normal frame, as the policies see it.
  Frame frame(Index slot, ConstValues samples) {
    const Index size = layout_.size;
    return {.energy = {energy_[slot].data(), size},
            .coefficients = {coefficients_[slot].data(), size, 1, size},
            .samples = {samples.data(), size, 1, size},
            .position = notes_[slot].position,
            .weight = notes_[slot].weight,
            .speechless = notes_[slot].speechless};
  }

  /// Silent, spike or normal.
  [[nodiscard]] Verdict verdict(Index slot) const { return notes_[slot].verdict; }
  Values coefficients(Index slot) { return coefficients_[slot]; }
  Values energy(Index slot) { return energy_[slot]; }
  Values noise_variance(Index slot) { return noise_variance_[slot]; }
  [[nodiscard]] const Noise& noise() const { return noise_; }

  /// Drops what was learned from the signal.
  void forget() {
    noise_.reset();
    offset_.reset();
  }

  void reset() {
    forget();
    guard_.reset();
    std::fill(notes_.begin(), notes_.end(), Notes{});
  }

 private:
  struct Notes {
    Verdict verdict = Verdict::silent;
    std::int64_t position = 0;
    float weight = 1;
    Index speechless = 0;
  };

  /// Keeps the energies positive, and within 100 dB of their mean. Returns their sum.
  CLARICA_FLATTEN static float floor_energy(Values energy) {
    const Index size = padded(energy.size());
    std::fill(energy.data() + energy.size(), energy.data() + size, 0.0F);
    const float sum = sum_of(energy.data(), size, [](const auto& x) { return x; });
    const float floor = 1e-10F * std::max(sum / static_cast<float>(energy.size()), 1e-24F);
    for (Index i = 0; i < size / lane_count; ++i) set_lanes(energy, i, lanes_at(energy, i) + floor);
    return sum + floor * static_cast<float>(energy.size());
  }

  Layout layout_;
  FrameGuard guard_;
  OffsetRemover offset_;
  Noise noise_;
  FrameArrays coefficients_;
  FrameArrays energy_;
  FrameArrays noise_variance_;
  std::vector<Notes> notes_;
};

}  // namespace clarica::detail
