#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "clarica/estimator/about_mean.hpp"
#include "clarica/scales/concept.hpp"
#include "clarica/stream/channel_link.hpp"
#include "clarica/stream/framer.hpp"
#include "clarica/stream/front_end.hpp"
#include "clarica/stream/setup.hpp"

namespace clarica::detail {

/// Takes each channel's frames through front end, scales, estimator and inverse basis.
///
/// A basis of one block gives the estimator one problem a frame, so its frames go in spans of 16 to
/// fill the lanes. Spans are counted from the last reset, and lanes never mix, so the result does
/// not depend on how many frames arrive in one call. Under look-ahead a span is one frame, and the
/// front end's slots are a ring of those that wait for their scales.
template <class Prior, class Estimator, class Scales, class Noise, class Basis>
class Pipeline {
 public:
  using Settings = PolicySettings<Prior, Estimator, Scales, Noise>;

  Pipeline(const Model& model, const Options& options, const Settings& settings)
      : Pipeline(Basis(model, options.sample_rate), model, options, settings) {}

  [[nodiscard]] const Layout& layout() const { return layout_; }

  /// Frames by which an estimate follows its input.
  [[nodiscard]] Index look_ahead() const { return look_ahead_; }

  /// Frames in a span.
  [[nodiscard]] Index span() const { return span_; }

  /// Takes in frames [first, end) of the span, and adds as many estimates to the output.
  void run(Framer& framer, Index first, Index end) {
    for (Index c = 0; c < std::ssize(channels_); ++c) {
      bool any = false;
      for (Index frame = first; frame < end; ++frame) {
        any = observe(channels_[c], framer.input(frame, c), frame) || any;
      }
      if (any) estimate(channels_[c], first, end);
    }
    for (Index frame = first; frame < end; ++frame) emit(framer, frame);
    if (end == span_) frames_before_ += span_;
  }

  void reset() {
    frames_before_ = 0;
    link_.reset();
    for (Channel& channel : channels_) {
      channel.front_end.reset();
      channel.scales.reset();
    }
  }

 private:
  using Verdict = FrameGuard::Verdict;
  static constexpr bool has_mean = requires(const Scales scales) { scales.mean(); };

  struct Channel {
    FrontEnd<Noise> front_end;
    Scales scales;
    FrameArrays speech;
    Eigen::MatrixXf correlation;
    bool correlation_is_due = true;
    std::int64_t last_normal = 0;  // The number of that frame.
    std::array<std::optional<float>, lane_count> voice{};
  };

  Pipeline(Basis basis, const Model& model, const Options& options, const Settings& settings)
      : Pipeline(basis,
                 make_setup<Prior, Basis>(
                     model, basis.layout(),
                     uses_full_covariance(basis.layout(), options.covariance, settings)),
                 options, settings) {}

  Pipeline(Basis& basis, const Setup& setup, const Options& options, const Settings& settings)
      : layout_(setup.layout),
        prior_(make_policy<Prior>(setup, settings.prior)),
        estimator_(make_policy<Estimator>(setup, settings.estimator)),
        channels_(make_channels(setup, options.channels, settings)),
        basis_(std::move(basis)),
        link_(layout_, options.link_channels ? options.channels : 1),
        linked_(options.channels),
        scratch_(layout_, span_),
        magnitude_(layout_, span_),
        deviation_(layout_, span_),
        exponent_(layout_, span_),
        mean_(layout_, has_mean ? span_ : 0) {
    for (Index frame = 0; frame < span_; ++frame) {
      for (Index i = 0; i < layout_.size; ++i) exponent_[frame][i] = setup.statistics[i].exponent;
    }
  }

  /// Also sets the look-ahead and the span, which follow from the scales.
  std::vector<Channel> make_channels(const Setup& setup, Index count, const Settings& settings) {
    std::vector<Channel> channels;
    channels.reserve(count);
    for (Index i = 0; i < count; ++i) {
      auto scales = make_policy<Scales>(setup, settings.scales);
      if constexpr (requires { scales.look_ahead(); }) look_ahead_ = scales.look_ahead();
      span_ = layout_.blocks() == 1 && look_ahead_ == 0 ? lane_count : 1;
      channels.push_back(
          {FrontEnd<Noise>(setup, settings.noise, span_ + look_ahead_), std::move(scales),
           FrameArrays(layout_, span_),
           Eigen::MatrixXf(setup.full_covariance ? layout_.block_size : 0, layout_.size)});
    }
    return channels;
  }

  /// The slot that a frame of the span is observed in.
  [[nodiscard]] Index newest_slot(Index frame) const {
    return look_ahead_ == 0 ? frame : static_cast<Index>(frames_before_ % (look_ahead_ + 1));
  }

  /// The slot of the frame that is estimated at the same time.
  [[nodiscard]] Index due_slot(Index frame) const {
    return look_ahead_ == 0 ? frame : static_cast<Index>((frames_before_ + 1) % (look_ahead_ + 1));
  }

  /// Observes a frame, and finds the scales of the one that is due. Returns whether that is normal.
  bool observe(Channel& channel, ConstValues samples, Index frame) {
    FrontEnd<Noise>& front_end = channel.front_end;
    const std::int64_t number = frames_before_ + frame;
    Index slot = newest_slot(frame);
    if (frame == 0) channel.correlation_is_due = true;
    if (number == 0) channel.last_normal = -look_ahead_ - 1;
    const std::int64_t position = (number + 1) * layout_.hop - layout_.size / 2;
    if (front_end.observe(basis_, samples, position, slot, scratch_[frame]) == Verdict::restart) {
      channel.scales.reset();
    }
    if (front_end.verdict(slot) == Verdict::normal) {
      channel.last_normal = number;
    } else if (number - channel.last_normal <= look_ahead_) {
      slot = static_cast<Index>(channel.last_normal % (look_ahead_ + 1));
    } else {
      return false;
    }
    channel.scales.update(front_end.frame(slot, samples),
                          ConstValues(front_end.noise_variance(slot).data(), layout_.size),
                          deviation_[frame], exponent_[frame]);
    if (front_end.verdict(due_slot(frame)) != Verdict::normal) return false;
    collect(channel, frame);
    return true;
  }

  /// Gathers the rest of what the estimator needs for a frame.
  void collect(Channel& channel, Index frame) {
    if constexpr (has_mean) {
      const ConstValues mean = channel.scales.mean();
      float* const to = mean_[frame].data();
      std::fill(std::copy_n(mean.data(), mean.size(), to), to + padded(layout_.size), 0.0F);
    }
    if constexpr (requires { channel.scales.voice_probability(); }) {
      channel.voice[frame] = channel.scales.voice_probability();
    }
    if constexpr (CorrelatedNoisePolicy<Noise>) {
      if (std::exchange(channel.correlation_is_due, false) && channel.correlation.size() > 0) {
        channel.front_end.noise().correlation(channel.correlation);
      }
    }
    const Values energy = channel.front_end.energy(due_slot(frame));
    const Values magnitude = magnitude_[frame];
    for (Index i = 0; i < layout_.lanes(); ++i) set_lanes(magnitude, i, lanes_at(energy, i).sqrt());
  }

  void estimate(Channel& channel, Index first, Index end) {
    const Index slot = due_slot(first);
    const Batch batch{
        .layout = layout_,
        .frames = end - first,
        .observed = channel.front_end.coefficients(slot).data(),
        .magnitude = magnitude_[first].data(),
        .noise_variance = channel.front_end.noise_variance(slot).data(),
        .deviation = deviation_[first].data(),
        .exponent = exponent_[first].data(),
        .correlation = channel.correlation.size() > 0 ? &channel.correlation : nullptr,
        .speech = channel.speech[first].data()};
    const auto run = [&](const Batch& problems) {
      estimator_.estimate(std::as_const(prior_), problems);
    };
    if constexpr (has_mean) {
      estimate_about(mean_[first].data(), scratch_[first].data(), batch, run);
    } else {
      run(batch);
    }
  }

  /// Links the channels' estimates of a frame, and adds them to the output.
  void emit(Framer& framer, Index frame) {
    const Index slot = due_slot(frame);
    float voice = 0;
    for (Index c = 0; c < std::ssize(channels_); ++c) {
      Channel& channel = channels_[c];
      linked_[c] = {};
      // It is heard unchanged, and may be the start of a word after a very quiet pause.
      if (channel.front_end.verdict(slot) == Verdict::spike) voice = 1;
      if (channel.front_end.verdict(slot) != Verdict::normal || !is_sound(channel, frame)) continue;
      linked_[c] = {channel.front_end.coefficients(slot).data(), channel.speech[frame].data()};
      const std::optional<float> stated = channel.voice[frame];
      voice = std::max(voice, stated ? *stated : audibility(channel, frame));
    }
    framer.add_voice(frame, voice);
    link_.apply(linked_);
    for (Index c = 0; c < std::ssize(channels_); ++c) {
      FrontEnd<Noise>& front_end = channels_[c].front_end;
      if (front_end.verdict(slot) == Verdict::silent) continue;
      const float* const result =
          linked_[c].speech != nullptr ? linked_[c].speech : front_end.coefficients(slot).data();
      basis_.synthesise({result, layout_.size}, framer.output(frame, c));
    }
  }

  /// The last defence, against any policy: an estimate that is not finite is never heard, and the
  /// state that led to it is dropped.
  bool is_sound(Channel& channel, Index frame) {
    Values estimate = channel.speech[frame];
    float* const observed = channel.front_end.coefficients(due_slot(frame)).data();
    std::fill(estimate.data() + layout_.size, estimate.data() + padded(layout_.size), 0.0F);
    std::fill(observed + layout_.size, observed + padded(layout_.size), 0.0F);
    Lanes sum = 0;
    for (Index i = 0; i < layout_.lanes(); ++i) sum += lanes_at(estimate, i).abs();
    if (magnitude_bits(sum.sum()) < magnitude_bits(1e17F)) return true;
    channel.front_end.forget();
    channel.scales.reset();
    return false;
  }

  /// The voice probability where the scales give none: it grows with the estimate's mean ratio to
  /// the noise. In a basis of several blocks, only the lowest 4 kHz count.
  float audibility(Channel& channel, Index frame) {
    const Index lanes = layout_.blocks() == 1
                            ? layout_.lanes()
                            : divide_up(layout_.lanes() * min_sample_rate, layout_.sample_rate);
    const Values speech = channel.speech[frame];
    const Values noise = channel.front_end.noise_variance(due_slot(frame));
    Lanes sum = 0;
    for (Index i = 0; i < lanes; ++i) {
      sum += (lanes_at(speech, i).square() / lanes_at(noise, i)).min(1e6F);
    }
    const float ratio = sum.sum() / static_cast<float>(lanes * lane_count);
    // Without pooling, more of the noise stays in the estimate.
    const float even_odds = layout_.blocks() == 1 ? 1 : 0.1F;
    return is_finite(ratio) && ratio > 0 ? ratio / (ratio + even_odds) : 0;
  }

  Layout layout_;
  Index look_ahead_ = 0;
  Index span_ = 1;
  Prior prior_;
  Estimator estimator_;
  std::vector<Channel> channels_;
  Basis basis_;
  ChannelLink link_;
  std::vector<ChannelLink::Channel> linked_;
  FrameArrays scratch_;
  FrameArrays magnitude_;
  FrameArrays deviation_;
  FrameArrays exponent_;
  FrameArrays mean_;
  std::int64_t frames_before_ = 0;
};

}  // namespace clarica::detail
