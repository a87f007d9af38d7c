#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "clarica/basis/concept.hpp"
#include "clarica/core/energy.hpp"
#include "clarica/core/frame_guard.hpp"
#include "clarica/core/framer.hpp"
#include "clarica/core/offset.hpp"
#include "clarica/estimator/concept.hpp"
#include "clarica/noise/concept.hpp"
#include "clarica/options.hpp"
#include "clarica/scales/concept.hpp"

namespace clarica {

/// The `Settings` of each policy that declares any.
template <class Prior, class Estimator, class Scales, class Noise>
struct PolicySettings {
  detail::SettingsOf<Prior> prior{};          ///< For the prior.
  detail::SettingsOf<Estimator> estimator{};  ///< For the estimator.
  detail::SettingsOf<Scales> scales{};        ///< For the scales.
  detail::SettingsOf<Noise> noise{};          ///< For the noise.
};

namespace detail {

/// Takes frames through basis, noise, scales, estimator and inverse basis.
///
/// A basis of one block gives the estimator one problem a frame, so its frames go in spans of 16 to
/// fill the lanes. Spans are counted from the last reset, and lanes never mix, so the result does
/// not depend on how many frames arrive in one call.
template <class Prior, class Estimator, class Scales, class Noise, class Basis>
class Pipeline {
 public:
  using Settings = PolicySettings<Prior, Estimator, Scales, Noise>;

  Pipeline(const Model& model, const Options& options, const Settings& settings)
      : Pipeline(Basis(model, options.sample_rate), model, options, settings) {}

  [[nodiscard]] const Layout& layout() const { return layout_; }

  /// Frames in a span.
  [[nodiscard]] Index span() const { return layout_.blocks() == 1 ? lane_count : 1; }

  /// Enhances frames [first, end) of the span.
  void run(Framer& framer, Index first, Index end) {
    Index channel = 0;
    for (Group& group : groups_) {
      bool any = false;
      for (Index frame = first; frame < end; ++frame) {
        verdicts_[frame] = observe(group, framer.input(frame, channel, linked_), frame);
        any = any || verdicts_[frame] == Verdict::normal;
      }
      for (Index member = 0; member < linked_; ++member, ++channel) {
        if (any) estimate(group, member, first, end);
        for (Index frame = first; frame < end; ++frame) {
          if (verdicts_[frame] == Verdict::silent) continue;
          const bool estimated = verdicts_[frame] == Verdict::normal && is_sound(group, frame);
          const float* const result = estimated ? at(speech, frame) : at(observed + member, frame);
          basis_.synthesise({result, layout_.size}, framer.output(frame, channel));
        }
      }
    }
    if (end == span()) frames_before_ += span();
  }

  void reset() {
    frames_before_ = 0;
    for (Group& group : groups_) {
      group.guard.reset();
      group.forget();
    }
  }

 private:
  using Verdict = FrameGuard::Verdict;

  /// What linked channels share.
  struct Group {
    Noise noise;
    Scales scales;
    FrameGuard guard;
    OffsetRemover offset;
    Eigen::MatrixXf correlation;
    bool correlation_is_due = true;

    void forget() {
      noise.reset();
      scales.reset();
      offset.reset();
    }
  };

  /// The arrays of a batch. `observed` comes last, once for each linked channel.
  enum Array : std::uint8_t { magnitude, noise_variance, deviation, exponent, speech, observed };

  Pipeline(Basis basis, const Model& model, const Options& options, const Settings& settings)
      : Pipeline(basis, describe(basis, model, options), options, settings) {}

  Pipeline(Basis& basis, const Setup& setup, const Options& options, const Settings& settings)
      : layout_(setup.layout),
        stride_(padded(layout_.size)),
        linked_(options.link_channels ? options.channels : 1),
        prior_(make_policy<Prior>(setup, settings.prior)),
        estimator_(make_policy<Estimator>(setup, settings.estimator)),
        groups_(make_groups(setup, options.channels / linked_, settings)),
        basis_(std::move(basis)),
        arrays_((observed + linked_) * span() * layout_.lanes(), Lanes(1)) {
    for (Index frame = 0; frame < span(); ++frame) {
      for (Index i = 0; i < layout_.size; ++i)
        at(exponent, frame)[i] = setup.statistics[i].exponent;
    }
  }

  static Setup describe(Basis& basis, const Model& model, const Options& options) {
    const Layout layout = basis.layout();
    const bool wanted =
        layout.blocks() == 1 || requires { requires Estimator::needs_full_covariance; };
    const bool full = options.covariance == Covariance::automatic
                          ? wanted
                          : options.covariance == Covariance::full;
    Setup setup{layout, model, full && CorrelatedNoisePolicy<Noise>, model.basis().statistics,
                {},     {}};
    // Above the model's band, the speech is taken to stay as it is at the top of it.
    setup.statistics.resize(layout.size, ComponentStatistics(setup.statistics.back()));
    for (ComponentStatistics& component : setup.statistics) {
      if constexpr (requires { Prior::deviation(component); }) {
        setup.deviation.push_back(Prior::deviation(component));
      } else {
        setup.deviation.push_back(component.rms);
      }
    }
    setup.analyse = [&basis, energy = std::vector<float>(layout.size)](ConstValues x,
                                                                       Values y) mutable {
      basis.analyse(x, y, Values(energy.data(), y.size()));
    };
    return setup;
  }

  [[nodiscard]] std::vector<Group> make_groups(const Setup& setup, Index count,
                                               const Settings& settings) const {
    std::vector<Group> groups;
    groups.reserve(count);
    for (Index i = 0; i < count; ++i) {
      groups.push_back({make_policy<Noise>(setup, settings.noise),
                        make_policy<Scales>(setup, settings.scales), FrameGuard(setup.layout),
                        OffsetRemover(setup.layout, linked_),
                        Eigen::MatrixXf(setup.full_covariance ? setup.layout.block_size : 0,
                                        setup.layout.size)});
    }
    return groups;
  }

  float* at(Index array, Index frame) {
    return arrays_[(array * span() + frame) * layout_.lanes()].data();
  }

  Values values(Index array, Index frame) { return {at(array, frame), layout_.size}; }

  /// Analyses a frame and updates the group's policies. A spike is only analysed, so that it passes
  /// unchanged.
  Verdict observe(Group& group, const Channels& samples, Index frame) {
    const Index size = layout_.size;
    if (frame == 0) group.correlation_is_due = true;
    const Verdict verdict = group.guard.judge(samples);
    if (verdict == Verdict::silent) return verdict;
    if (verdict == Verdict::restart) group.forget();
    const bool admitted = verdict != Verdict::spike;
    if (admitted) group.offset.update(samples, group.guard.typicality());
    const Values energy = values(magnitude, frame);
    for (Index member = 0; member < linked_; ++member) {
      // Two arrays that are not yet in use serve as scratch.
      const Values centred = values(speech, frame);
      const Values own_energy = member == 0 ? energy : values(deviation, frame);
      const ConstValues raw(samples.data() + member * samples.outerStride(), size);
      if (admitted) group.offset.remove(member, raw, centred);
      basis_.analyse({admitted ? centred.data() : raw.data(), size},
                     values(observed + member, frame), own_energy);
      if (member > 0) pool_energy(energy, own_energy, member);
    }
    if (!admitted) return verdict;

    floor_energy(energy);
    const Frame seen{.energy = {energy.data(), size},
                     .coefficients = {at(observed, frame), size, linked_, span() * stride_},
                     .samples = samples,
                     .position = (frames_before_ + frame + 1) * layout_.hop - size / 2};
    group.noise.update(seen, values(noise_variance, frame));
    group.scales.update(seen, ConstValues(at(noise_variance, frame), size),
                        values(deviation, frame), values(exponent, frame));
    if constexpr (CorrelatedNoisePolicy<Noise>) {
      if (std::exchange(group.correlation_is_due, false) && group.correlation.size() > 0) {
        group.noise.correlation(group.correlation);
      }
    }
    for (Index i = 0; i < layout_.lanes(); ++i) set_lanes(energy, i, lanes_at(energy, i).sqrt());
    return Verdict::normal;
  }

  void estimate(const Group& group, Index member, Index first, Index end) {
    estimator_.estimate(
        std::as_const(prior_),
        Batch{.layout = layout_,
              .frames = end - first,
              .observed = at(observed + member, first),
              .magnitude = at(magnitude, first),
              .noise_variance = at(noise_variance, first),
              .deviation = at(deviation, first),
              .exponent = at(exponent, first),
              .correlation = group.correlation.size() > 0 ? &group.correlation : nullptr,
              .speech = at(speech, first)});
  }

  /// The last defence, against any policy: an estimate that is not finite is never heard, and the
  /// state that led to it is dropped.
  bool is_sound(Group& group, Index frame) {
    Values estimate = values(speech, frame);
    std::fill(estimate.data() + layout_.size, estimate.data() + stride_, 0.0F);
    Lanes sum = 0;
    for (Index i = 0; i < layout_.lanes(); ++i) sum += lanes_at(estimate, i).abs();
    if (magnitude_bits(sum.sum()) < magnitude_bits(1e25F)) return true;
    group.forget();
    return false;
  }

  Layout layout_;
  Index stride_;
  Index linked_;
  Prior prior_;
  Estimator estimator_;
  std::vector<Group> groups_;
  Basis basis_;
  std::vector<Lanes> arrays_;
  std::array<Verdict, lane_count> verdicts_{};
  std::int64_t frames_before_ = 0;
};

}  // namespace detail
}  // namespace clarica
