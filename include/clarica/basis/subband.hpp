#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <mutex>
#include <vector>

#include "clarica/basis/concept.hpp"
#include "clarica/core/dct.hpp"
#include "clarica/model/built_in.hpp"

namespace clarica {

/// Sine-windowed frames at half overlap, a DCT, and an orthogonal ICA for each run of 16
/// bins.
///
/// The model sets the frame in milliseconds. So bins are as far apart at any sample rate (25 Hz for
/// 20 ms), and one model serves every rate: a low rate leaves
/// out the model's upper blocks, and above them the atoms are the DCT's own.
///
/// One real coefficient swings with the signal's phase. Its energy is pooled with that of its
/// quadrature twin, the same atom applied to the sine transform, which removes the swing and costs
/// no resolution.
class SubbandBasis {
 public:
  /// See BasisPolicy.
  static constexpr BasisTraining training{.orthogonalise = true, .normalise = true, .sort = true};

  /// The built-in model.
  static Model default_model(int /*sample_rate*/) { return built_in_model(); }

  /// Identity blocks up to 8 kHz.
  static LearnedBasis untrained(int sample_rate, int frame_ms = 20) {
    kit::require_range("frame_ms", frame_ms, 4, 64);
    LearnedBasis basis =
        kit::identity_basis(LearnedBasis::Kind::subband, sample_rate, lane_count,
                            layout_at(std::min(sample_rate, 16000), frame_ms).blocks());
    basis.frame_ms = frame_ms;
    return basis;
  }

  /// \throws ModelError unless the model has a subband basis.
  SubbandBasis(const Model& model, int sample_rate)
      : model_(model),
        layout_(layout_at(sample_rate, model.basis().frame_ms)),
        tables_(shared_tables(layout_.size)),
        scratch_(tables_->dct.make_scratch()),
        bins_(layout_.lanes()),
        learned_(std::min(layout_.size, model.basis().demixing.cols())) {
    kit::require_basis(model, LearnedBasis::Kind::subband, lane_count);
  }

  /// See BasisPolicy.
  [[nodiscard]] const Layout& layout() const { return layout_; }

  /// See BasisPolicy. Shorter outputs, in whole Lanes, get the lowest coefficients at less cost.
  CLARICA_KERNEL void analyse(ConstValues samples, Values coefficients, Values energy) {
    using kit::load, kit::store;
    float* const cosines = coefficients.data();
    float* const sines = energy.data();
    for (Index i = 0; i < layout_.size; i += lane_count) {
      bins_[i / lane_count] = load(samples.data() + i) * tables_->window[i / lane_count];
    }
    tables_->dct.forward(bins_[0].data(), cosines, sines, coefficients.size(), scratch_);
    for (Index i = 0; i < coefficients.size(); i += lane_count) {
      const auto [real, twin] = rotate<2>(model_.basis().demixing, i, {cosines, sines});
      store(coefficients.data() + i, real);
      store(energy.data() + i, 0.5F * (real * real + twin * twin));
    }
  }

  /// See BasisPolicy.
  CLARICA_KERNEL void synthesise(ConstValues coefficients, Values samples) {
    using kit::load, kit::store;
    for (Index i = 0; i < layout_.size; i += lane_count) {
      bins_[i / lane_count] = rotate<1>(model_.basis().mixing, i, {coefficients.data()})[0];
    }
    tables_->dct.inverse(bins_[0].data(), scratch_);
    for (Index i = 0; i < layout_.size; i += lane_count) {
      store(samples.data() + i,
            load(samples.data() + i) + bins_[i / lane_count] * tables_->window[i / lane_count]);
    }
  }

 private:
  struct Tables {
    explicit Tables(Index size) : dct(size), window(size / lane_count) {
      const Eigen::ArrayXf values = detail::sine_window(size);
      for (Index i = 0; i < size; i += lane_count)
        window[i / lane_count] = detail::load(values.data() + i);
    }

    detail::Dct dct;
    std::vector<Lanes> window;
  };

  /// The longest frame of whole blocks within that time.
  static Layout layout_at(int sample_rate, int frame_ms) {
    const Index size = sample_rate * frame_ms / 1000 / lane_count * lane_count;
    return {.sample_rate = sample_rate, .size = size, .hop = size / 2, .block_size = lane_count};
  }

  /// Streams of one frame size share their tables, for as long as any of them lives.
  static std::shared_ptr<const Tables> shared_tables(Index size) {
    static std::mutex mutex;
    static std::array<std::weak_ptr<const Tables>, max_sample_rate / 1000 * 64 / lane_count + 1>
        cache;
    const std::scoped_lock lock(mutex);
    std::weak_ptr<const Tables>& entry = cache.at(size / lane_count);
    std::shared_ptr<const Tables> tables = entry.lock();
    if (!tables) entry = tables = std::make_shared<const Tables>(size);
    return tables;
  }

  /// Applies the block that starts at bin `first` to each of some spectra.
  template <std::size_t Count>
  [[nodiscard]] std::array<Lanes, Count> rotate(const Eigen::MatrixXf& blocks, Index first,
                                                std::array<const float*, Count> spectra) const {
    std::array<Lanes, Count> result;
    if (first >= learned_) {
      for (std::size_t i = 0; i < Count; ++i) result[i] = kit::load(spectra[i] + first);
      return result;
    }
    const float* const block = blocks.data() + first * lane_count;
    kit::multiply<Count, false>(
        0, Count, lane_count, [&](Index i, Index k) { return spectra[i][first + k]; },
        [&](Index k) { return kit::load(block + k * lane_count); },
        [&](Index i, const Lanes& sum) { result[i] = sum; });
    return result;
  }

  Model model_;
  Layout layout_;
  std::shared_ptr<const Tables> tables_;
  std::vector<Lanes> scratch_;
  std::vector<Lanes> bins_;
  Index learned_;
};

}  // namespace clarica
