#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

#include "clarica/basis/concept.hpp"
#include "clarica/core/product.hpp"
#include "clarica/model/built_in.hpp"

namespace clarica {

/// What a dense basis multiplies a frame by.
enum class FrameWindow : std::uint8_t {
  rectangular,  ///< Nothing.
  hamming       ///< The periodic Hamming window.
};

/// The frames of a dense basis, and how it is learned. The defaults are those of Hong et al.
struct DenseFormat {
  int size = 50;                              ///< Samples in a frame, up to `max_block_size`.
  int hop = 25;                               ///< Samples between frames; it must divide `size`.
  FrameWindow window = FrameWindow::hamming;  ///< Applied before W; overlap-add divides it out.
  bool cosine_start = false;                  ///< Learn W from a DCT, and not from the identity.
  BasisTraining training{};                   ///< How W is learned.
};

/// The papers' basis: one demixing matrix W on short frames of samples, with no pooling.
/// Its atoms belong to one sample rate, so a model serves only the rate that it was trained at.
template <DenseFormat Format = DenseFormat{}>
class DenseBasis {
  static constexpr Index size = Format.size;
  static_assert(size >= 2 && size <= max_block_size, "a dense frame has 2 to 512 samples");
  static_assert(Format.hop > 0 && size % Format.hop == 0, "the hop must divide the frame size");

 public:
  /// See BasisPolicy.
  static constexpr BasisTraining training = Format.training;

  /// The built-in dense model for Hong's format, and a DCT for any other.
  static Model default_model(int sample_rate) {
    constexpr DenseFormat hong;
    if constexpr (size == hong.size && Format.window == hong.window && !training.from_input) {
      return built_in_dense_model();
    } else {
      return Model(cosine_basis(sample_rate));
    }
  }

  /// The identity, or a DCT under `DenseFormat::cosine_start`.
  static LearnedBasis untrained(int sample_rate) {
    return Format.cosine_start ? cosine_basis(sample_rate) : identity(sample_rate);
  }

  /// \throws ModelError unless the model has a dense basis of this size and sample rate.
  DenseBasis(const Model& model, int sample_rate)
      : layout_{.sample_rate = sample_rate, .size = size, .hop = Format.hop, .block_size = size},
        analysis_(size * column_lanes, Lanes(0)),
        synthesis_(analysis_) {
    kit::require_basis(model, LearnedBasis::Kind::dense, size);
    const LearnedBasis& basis = model.basis();
    if (basis.sample_rate != sample_rate) {
      kit::reject_model(ModelError::Cause::mismatched,
                        "mismatched model: its dense basis serves only " +
                            std::to_string(basis.sample_rate) + " Hz, not " +
                            std::to_string(sample_rate) +
                            " Hz; resample, train a model at this rate, or use a subband preset");
    }
    for (Index n = 0; n < size; ++n) {
      float overlap = 0;
      for (Index k = n % Format.hop; k < size; k += Format.hop) overlap += window(k);
      const float weight = window(n);
      for (Index i = 0; i < size; ++i) {
        entry(analysis_, i, n) = basis.demixing(i, n) * weight;
        entry(synthesis_, n, i) = basis.mixing(n, i) / overlap;
      }
    }
  }

  /// See BasisPolicy.
  [[nodiscard]] const Layout& layout() const { return layout_; }

  /// See BasisPolicy.
  void analyse(ConstValues samples, Values coefficients, Values energy) const {
    const Column y = times(analysis_, samples.data());
    coefficients.head<size>() = y.template head<size>();
    energy.head<size>() = y.template head<size>().square();
  }

  /// See BasisPolicy.
  void synthesise(ConstValues coefficients, Values samples) const {
    samples.head<size>() += times(synthesis_, coefficients.data()).template head<size>();
  }

 private:
  static constexpr Index column_lanes = kit::divide_up(size, lane_count);
  using Column = Eigen::Array<float, column_lanes * lane_count, 1>;

  static float& entry(std::vector<Lanes>& matrix, Index row, Index column) {
    return matrix[column * column_lanes + row / lane_count][row % lane_count];
  }

  static Column times(const std::vector<Lanes>& matrix, const float* x) {
    Column y;
    kit::multiply(
        0, column_lanes, size,
        [&](Index i, Index k) -> const Lanes& { return matrix[k * column_lanes + i]; },
        [&](Index k) { return Lanes(x[k]); },
        [&](Index i, const Lanes& sum) { kit::store(y.data() + i * lane_count, sum); });
    return y;
  }

  static float window(Index n) {
    const float turn = 2 * std::numbers::pi_v<float> * static_cast<float>(n) / size;
    return Format.window == FrameWindow::hamming ? 0.54F - 0.46F * std::cos(turn) : 1;
  }

  static LearnedBasis identity(int sample_rate) {
    return kit::identity_basis(LearnedBasis::Kind::dense, sample_rate, size, 1);
  }

  /// A DCT, with a spectrum roughly that of speech: flat to 500 Hz, then down 9 dB an octave.
  static LearnedBasis cosine_basis(int sample_rate) {
    LearnedBasis basis = identity(sample_rate);
    for (int k = 0; k < size; ++k) {
      for (int n = 0; n < size; ++n) {
        basis.mixing(n, k) = basis.demixing(k, n) =
            static_cast<float>(std::sqrt((k == 0 ? 1.0 : 2.0) / size) *
                               std::cos(std::numbers::pi * k * (n + 0.5) / size));
      }
      const float hertz = static_cast<float>(k * sample_rate) / (2 * size);
      const float rms = 1 / std::sqrt(1 + std::pow(hertz / 500, 3.0F));
      basis.statistics[k] = {.rms = rms, .mean_magnitude = 0.6F * rms, .exponent = 0.8F};
    }
    return basis;
  }

  Layout layout_;
  std::vector<Lanes> analysis_;
  std::vector<Lanes> synthesis_;
};

}  // namespace clarica
