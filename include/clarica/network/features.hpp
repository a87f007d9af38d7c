#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "clarica/core/running_weight.hpp"
#include "clarica/network/pitch.hpp"

namespace clarica::detail::net {

/// What is kept of a frame until the network has answered for it.
struct PendingFrame {
  std::int64_t position = -1;
  Pitch pitch{};
  std::vector<float> coefficients{};
  std::vector<float> energy{};
  std::vector<float> noise{};
  std::vector<Lanes> level{};    // Each band's log energy,
  std::vector<Lanes> excess{};   // and that less its log noise.
  std::vector<float> shifted{};  // For each shift, the lowest coefficients as it predicts them.
};

/// What multiplies the log of a band's energy in a feature of this kind.
inline float level_scale(NetworkFeature::Kind kind) {
  return kind == NetworkFeature::Kind::level ? 0.3F : 0.4F;
}

/// Turns frames into the network's input, and keeps them until they are due.
class Features {
 public:
  explicit Features(const Setup& setup)
      : model_(setup.model),
        plan_(&plan_of(model_)),
        bins_(std::min(setup.layout.size, plan_->bins)),
        step_(setup.layout.smoothing(1)),
        mean_(plan_->group, Lanes(0)),
        values_(mean_),
        rows_(plan_->group * row_length) {
    const Index look_ahead = model_.network().shape.look_ahead;
    if (plan_->needs_pitch) {
      const PitchTracker& tracker = tracker_.emplace(setup);
      Index periods = 1;
      for (const Index shift : plan_->shifts) periods = std::max(periods, std::abs(shift));
      signal_.emplace(setup, look_ahead, periods * tracker.longest_period());
      difference_.resize(pitch_bins());
    }
    const std::vector<float> spectrum(setup.layout.size, 1);
    frames_.assign(look_ahead + 1,
                   {.coefficients = std::vector<float>(setup.layout.size),
                    .energy = spectrum,
                    .noise = spectrum,
                    .level = mean_,
                    .excess = mean_,
                    .shifted = std::vector<float>(plan_->shifts.size() * pitch_bins())});
  }

  /// The coefficients that the shifts predict.
  [[nodiscard]] Index pitch_bins() const { return tracker_ ? tracker_->bins() : 0; }

  /// The frame that the network answers for after the last `extract`.
  [[nodiscard]] const PendingFrame& due() const { return frames_[after(newest_)]; }

  CLARICA_KERNEL void extract(const Frame& frame, const float* noise, Lanes* input) {
    newest_ = after(newest_);
    PendingFrame& now = frames_[newest_];
    measure(frame, noise, now);
    if (tracker_ && signal_) {
      now.pitch = tracker_->update(frame, noise);
      signal_->append(frame.samples);
    }
    Lanes overall = 0;
    const float step = step_.next();
    for (Index k = 0; k < plan_->group; ++k) {
      mean_[k] += step * (now.level[k] - mean_[k]);
      overall += plan_->low_share[k] * mean_[k];
    }
    const float overall_mean = overall.sum();

    Index shift = 0;
    for (const NetworkFeature& feature : model_.network().shape.features) {
      using enum NetworkFeature::Kind;
      PendingFrame& seen = aged(feature.age);
      if (feature.periods != 0) compare_shifted(shift++, feature, seen);
      if (seen.position < 0) {  // The stream is not yet that old.
        input = std::fill_n(input, plan_->inputs_of(feature), Lanes(0));
        continue;
      }
      if (feature.kind == pitch) {
        *input++ = 3 * seen.pitch.strength - 1.5F;
        *input++ = std::log(seen.pitch.period * 2.8F / static_cast<float>(frame.energy.size()));
        continue;
      }
      const float scale = level_scale(feature.kind);
      for (Index k = 0; k < plan_->group; ++k) {
        if (feature.kind == change) values_[k] = scale * (seen.level[k] - mean_[k]);
        if (feature.kind == level) values_[k] = scale * (seen.level[k] - overall_mean);
        if (feature.kind == snr) values_[k] = scale * seen.excess[k];
      }
      input = spread_to_groups(feature.reach, input);
    }
  }

  void reset() {
    step_.reset();
    std::fill(mean_.begin(), mean_.end(), Lanes(0));
    if (tracker_) tracker_->reset();
    if (signal_) signal_->reset();
    for (PendingFrame& frame : frames_) {
      frame.position = -1;
      frame.pitch = {};
    }
  }

 private:
  static constexpr Index margin = 16;  // Groups of zeros on each side: the longest reach.
  static constexpr Index row_length = lane_count + 2 * margin;

  [[nodiscard]] Index after(Index slot) const {
    return slot + 1 == std::ssize(frames_) ? 0 : slot + 1;
  }

  PendingFrame& aged(Index age) {
    return frames_[newest_ < age ? newest_ - age + std::ssize(frames_) : newest_ - age];
  }

  void measure(const Frame& frame, const float* noise, PendingFrame& now) {
    now.position = frame.position;
    std::copy_n(frame.coefficients.data(), now.coefficients.size(), now.coefficients.begin());
    std::copy_n(frame.energy.data(), now.energy.size(), now.energy.begin());
    std::copy_n(noise, now.noise.size(), now.noise.begin());
    plan_->bands.sum(frame.energy.data(), bins_, now.level[0].data());
    plan_->bands.sum(noise, bins_, now.excess[0].data());
    Lanes total = 0;
    for (const Lanes& level : now.level) total += level;
    // Bands that a low sample rate lacks look like those of a band-limited signal.
    const float floor = 1e-8F / static_cast<float>(plan_->bins) * total.sum();
    for (Index k = 0; k < plan_->group; ++k) {
      now.level[k] = (now.level[k] * plan_->inverse_area[k] + floor).log();
      now.excess[k] = now.level[k] - (now.excess[k] * plan_->inverse_area[k] + floor).log();
    }
  }

  void compare_shifted(Index shift, const NetworkFeature& feature, PendingFrame& frame) {
    if (frame.position < 0 || !signal_) return;
    const Index bins = pitch_bins();
    float* const shifted = &frame.shifted[shift * bins];
    signal_->analyse_difference(feature, frame.pitch.period, {shifted, bins},
                                {difference_.data(), bins});
    for (Index i = 0; i < bins; i += lane_count) {
      const Lanes energy = load(&frame.energy[i]);
      // A far louder period, or a spike, predicts nothing.
      const Lanes limit = 2.0F * energy.sqrt();
      store(shifted + i, (load(&frame.coefficients[i]) - load(shifted + i)).max(-limit).min(limit));
      store(&difference_[i], load(&difference_[i]) - 2.0F * energy);
    }
    // Zero for an unrelated signal, and for the bands above those coefficients.
    plan_->bands.sum(difference_.data(), bins, values_[0].data());
    for (Index k = 0; k < plan_->group; ++k) {
      const Lanes ratio = values_[k] * plan_->inverse_area[k] / frame.level[k].exp();
      values_[k] = -0.8F * (1.0F + 0.49F * ratio).max(0.02F).min(7.0F).log();
    }
  }

  /// Gives each group its own bands of `values_`, and `reach` more on each side.
  Lanes* spread_to_groups(Index reach, Lanes* input) {
    const Index group = plan_->group;
    for (Index k = 0; k < group; ++k) {
      store(&rows_[k * row_length + margin], values_[k].max(-5.0F).min(5.0F));
    }
    const Index first = margin * group - reach;
    for (Index j = 0, row = first % group, column = first / group; j < group + 2 * reach; ++j) {
      *input++ = load(&rows_[row * row_length + column]);
      if (++row < group) continue;
      row = 0;
      ++column;
    }
    return input;
  }

  Model model_;
  const Plan* plan_;
  Index bins_;
  RunningWeight step_;
  std::vector<Lanes> mean_;
  std::vector<Lanes> values_;  // Of the feature in hand.
  std::vector<float> rows_;
  std::optional<PitchTracker> tracker_;
  std::optional<ShiftedSignal> signal_;
  std::vector<float> difference_;
  std::vector<PendingFrame> frames_;
  Index newest_ = 0;
};

}  // namespace clarica::detail::net
