#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "clarica/core/layout.hpp"

namespace clarica::detail {

/// Keeps a voice at its place between channels that were each enhanced alone.
///
/// A noisier channel loses more of the voice, which would move it toward the others. So in each run
/// of 16 coefficients the channel that keeps the most leads, and is left as it is. Every other gets
/// back the multiple of the leader's estimate that restores their ratio in the input. Unrelated
/// channels have no such ratio, and stay as they would be alone.
class ChannelLink {
 public:
  /// One channel of a frame, in arrays of whole Lanes. Both are null if it has no estimate.
  struct Channel {
    const float* observed = nullptr;
    float* speech = nullptr;
  };

  ChannelLink(const Layout& layout, Index channels)
      : channels_(channels),
        keep_(1 - layout.smoothing(0.7F)),
        frames_in_10_ms_(layout.frames_in(0.01F)),
        runs_(channels > 1 ? layout.lanes() : 0),
        sums_(runs_.size() * channels) {}

  CLARICA_FLATTEN void apply(std::span<const Channel> channels) {
    for (Index run = 0; run < std::ssize(runs_); ++run) {
      const std::span<Sums> sums(&sums_[run * channels_], channels_);
      const Index at = run * lane_count;
      follow_leader(channels, at, sums, runs_[run]);
      if (channels[runs_[run].leader].speech != nullptr) restore(channels, at, sums, runs_[run]);
    }
  }

  void reset() {
    std::fill(runs_.begin(), runs_.end(), Run{});
    std::fill(sums_.begin(), sums_.end(), Sums{});
  }

 private:
  static constexpr float tiny = 1e-30F;

  /// Running sums of products of a channel's input y, its estimate s, and the leader's estimate l.
  struct Sums {
    float input = tiny;    // y y
    float removed = tiny;  // (y - s) (y - s)
    float before = 0;      // y l
    float after = 0;       // s l
  };

  struct Run {
    Index leader = 0;
    float age = 0;  // Frames under this leader.
  };

  void add(float& sum, const Lanes& products) const { sum = keep_ * sum + products.sum() + tiny; }

  void follow_leader(std::span<const Channel> channels, Index at, std::span<Sums> sums,
                     Run& run) const {
    const auto loss = [&](Index c) {
      return channels[c].speech != nullptr ? sums[c].removed / sums[c].input : 1e9F;
    };
    Index best = 0;
    for (Index c = 0; c < channels_; ++c) {
      if (channels[c].speech == nullptr) continue;
      const Lanes y = load(channels[c].observed + at);
      add(sums[c].input, y.square());
      add(sums[c].removed, (y - load(channels[c].speech + at)).square());
      if (loss(c) < loss(best)) best = c;
    }
    if (loss(best) >= 0.8F * loss(run.leader)) return;
    run = {best, 0};
    for (Sums& channel : sums) channel.before = channel.after = 0;
  }

  void restore(std::span<const Channel> channels, Index at, std::span<Sums> sums, Run& run) const {
    const Lanes leading = load(channels[run.leader].speech + at);
    for (Index c = 0; c < channels_; ++c) {
      if (channels[c].speech == nullptr) continue;
      add(sums[c].before, load(channels[c].observed + at) * leading);
      add(sums[c].after, load(channels[c].speech + at) * leading);
    }
    run.age = std::min(run.age + 1, 1e6F);
    const Sums& leader = sums[run.leader];
    if (leader.before < 1e-6F * leader.input || leader.after < 1e-6F * leader.input) return;
    // By chance alone, the leader explains about this share of what another channel lost.
    const float chance = 0.003F + 0.3F * frames_in_10_ms_ / run.age;
    for (Index c = 0; c < channels_; ++c) {
      if (c == run.leader || channels[c].speech == nullptr) continue;
      const float ratio = sums[c].before / leader.before;
      const float missing = std::clamp(ratio - sums[c].after / leader.after, std::min(ratio, 0.0F),
                                       std::max(ratio, 0.0F));
      const float explained = missing * leader.after / sums[c].removed * missing;
      add_to(channels[c].speech + at, missing * explained / (explained + chance) * leading);
    }
  }

  Index channels_;
  float keep_;
  float frames_in_10_ms_;
  std::vector<Run> runs_;
  std::vector<Sums> sums_;
};

}  // namespace clarica::detail
