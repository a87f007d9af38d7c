#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "clarica/network_training/effects.hpp"
#include "clarica/network_training/output_gradient.hpp"

namespace clarica::detail::net {

/// The loss's gradient in A, where each block W of the basis becomes (I + A) W, over one segment.
///
/// It follows the coefficients through the estimator, the prior's mean and the synthesis, and their
/// energies through the estimator and the network. It holds still what is a mean over many frames
/// (the tracked noise and levels) or over many coefficients (the pitch and the periodicity).
class BasisGradient {
 public:
  /// `noisy` is the stream's input. Adds to `gradient`, which is laid out like the blocks.
  BasisGradient(const Model& model, const Layout& layout, const Signal& noisy, Index frames,
                float* gradient)
      : model_(model),
        plan_(&plan_of(model)),
        noisy_(&noisy),
        size_(layout.size),
        dct_(size_),
        d_input_(plan_->input.inputs),
        d_level_(Eigen::ArrayXXf::Zero(plan_->group * lane_count, frames)),
        frames_(frames),
        gradient_(gradient, lane_count, std::min(size_, model.basis().demixing.cols())) {}

  /// Call it after `outputs.find` for entry t.
  void add_estimate(Index t, Tape::Entry& entry, OutputGradient& outputs, const Lanes* d_output) {
    const Lanes* const output = entry.trace.output();
    const ConstValues observed(entry.frame.coefficients.data(), size_);
    const ConstValues energy(entry.frame.energy.data(), size_);
    const Eigen::ArrayXf speech = outputs.estimate(entry.outputs, entry.frame);
    add(-outputs.d_speech(), speech);

    const auto slope = [&](std::vector<float> PendingFrame::* part, const Eigen::ArrayXf& step) {
      PendingFrame moved = entry.frame;
      Values((moved.*part).data(), size_) += step;
      return Eigen::ArrayXf(outputs.d_speech() * (outputs.estimate(entry.outputs, moved) - speech) /
                            step);
    };
    add(slope(&PendingFrame::coefficients, 0.01F * energy.sqrt()), observed);
    frames_[t] = {&entry.frame, slope(&PendingFrame::energy, 0.01F * energy)};

    const Index bins = std::ssize(entry.outputs.prediction);
    std::vector<Lanes> shares(plan_->group);
    for (Index shift = 0; shift < std::ssize(plan_->shifts); ++shift) {
      std::transform(output + plan_->share_output(shift), output + plan_->share_output(shift + 1),
                     shares.begin(), share_of);
      add(spread(shares[0].data(), bins) * outputs.d_prediction().head(bins),
          ConstValues(&entry.frame.shifted[shift * bins], bins));
    }
    for (Index k = 0; k < plan_->group; ++k) {
      add_to(&d_level_(k * lane_count, t), -slope_of(output[plan_->group + k]) * d_output[k]);
    }
  }

  /// Call it after the network's step for entry t.
  void add_features(Index t, const Backward& network) {
    network.pull_input(d_input_.data());
    const NetworkShape& shape = model_.network().shape;
    const Lanes* d = d_input_.data();
    for (const NetworkFeature& feature : shape.features) {
      const Index due = t + shape.look_ahead - feature.age;
      const bool counts = feature.kind < NetworkFeature::Kind::periodicity && due < d_level_.cols();
      for (Index j = 0; counts && j < plan_->inputs_of(feature); ++j) {
        for (Index lane = 0; lane < lane_count; ++lane) {
          const Index band = lane * plan_->group + j - feature.reach;
          if (band < 0 || band >= d_level_.rows()) continue;
          d_level_(plan_->place(band), due) += level_scale(feature.kind) * d[j][lane];
        }
      }
      d += plan_->inputs_of(feature);
    }
  }

  /// Adds the way through the energies. Call it last.
  void finish() {
    std::vector<Lanes> d_band(plan_->group);
    for (Index t = 0; t < std::ssize(frames_); ++t) {
      auto& [frame, d_energy] = frames_[t];
      if (frame == nullptr) continue;
      for (Index k = 0; k < plan_->group; ++k) {
        d_band[k] =
            load(&d_level_(k * lane_count, t)) * plan_->inverse_area[k] / frame->level[k].exp();
      }
      d_energy += spread(d_band[0].data(), size_);
      const ConstValues observed(frame->coefficients.data(), size_);
      const Eigen::ArrayXf twin = twin_at(frame->position - size_ / 2);
      add(d_energy * observed, observed);
      add(d_energy * twin, twin);
    }
  }

 private:
  /// For some values that turn with the basis, and the gradient in them.
  void add(const Eigen::ArrayXf& d, const Eigen::ArrayXf& values) {
    for (Index i = 0; i < std::min(d.size(), gradient_.cols()); ++i) {
      add_to(&gradient_(0, i), values[i] * load(&d[i / lane_count * lane_count]));
    }
  }

  [[nodiscard]] Eigen::ArrayXf spread(const float* bands, Index bins) const {
    Eigen::ArrayXf values = Eigen::ArrayXf::Zero(bins);
    plan_->bands.spread(bands, bins,
                        [&](Index i, const Lanes& value) { store(&values[i], value); });
    return values;
  }

  /// The quadrature twins of the frame that starts at this sample.
  Eigen::ArrayXf twin_at(Index first) {
    Signal frame = excerpt(*noisy_, first, size_);
    view(frame) *= window_;
    Eigen::ArrayXf twin(size_);
    dct_.forward(frame.data(), frame.data(), twin.data(), size_, scratch_);
    for (Index i = 0; i < gradient_.cols(); i += lane_count) {
      auto block = twin.matrix().segment<lane_count>(i);
      block = model_.basis().demixing.block<lane_count, lane_count>(0, i) * block;
    }
    return twin;
  }

  Model model_;
  const Plan* plan_;
  const Signal* noisy_;
  Index size_;
  Eigen::ArrayXf window_ = sine_window(size_);
  Dct dct_;
  std::vector<Lanes> scratch_ = dct_.make_scratch();
  std::vector<Lanes> d_input_;
  // In each band's log energy, for the frame that each entry answers for.
  Eigen::ArrayXXf d_level_;
  std::vector<std::pair<const PendingFrame*, Eigen::ArrayXf>> frames_;  // With that in its energy.
  Eigen::Map<Eigen::MatrixXf> gradient_;
};

}  // namespace clarica::detail::net
