#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "clarica/core/layout.hpp"
#include "clarica/model/error.hpp"
#include "clarica/network/plan.hpp"

namespace clarica {

/// The largest demixing matrix, and so the longest frame of a dense basis.
inline constexpr Index max_block_size = 512;

inline constexpr float min_exponent = 0.25F;  ///< Of a generalised Gaussian.
inline constexpr float max_exponent = 8;      ///< Of a generalised Gaussian.

/// What training measured of one coefficient. Any prior can be fitted from these.
struct ComponentStatistics {
  float rms = 1;             ///< Root mean square.
  float mean_magnitude = 1;  ///< Mean absolute value.
  float exponent = 1;        ///< The exponent q of the best-fitting generalised Gaussian.
};

/// A learned basis: square blocks side by side, and the statistics of their outputs.
struct LearnedBasis {
  /// What the blocks are applied to.
  enum class Kind : std::uint8_t {
    dense,   ///< One block, on the samples.
    subband  ///< A block for each run of DCT bins.
  };

  Kind kind = Kind::dense;      ///< What the blocks are applied to.
  int sample_rate = 0;          ///< Of the training signal, in hertz.
  bool includes_noise = false;  ///< Whether the statistics include noise.
  Eigen::MatrixXf demixing;     ///< W: block_size rows, and block_size columns for each block.
  Eigen::MatrixXf mixing;       ///< The inverse of each block, laid out the same way.
  /// One entry for each column, for a training signal of unit power.
  std::vector<ComponentStatistics> statistics;
  int frame_ms = 20;  ///< The longest frame of a subband basis, from 4 to 64 milliseconds.
};

/// The weights of a network, in the order that docs/model-format.md gives.
using NetworkWeights = std::vector<float>;

/// The network that predicts scales.
struct Network {
  NetworkShape shape{};      ///< What it sees, and how it is built.
  NetworkWeights weights{};  ///< Empty until it is trained.

  /// Whether it has no weights.
  [[nodiscard]] bool empty() const noexcept { return weights.empty(); }

  /// Member by member.
  bool operator==(const Network&) const = default;
};

class Model;

namespace detail {

inline const net::Plan& plan_of(const Model& model);

[[noreturn]] inline void reject_corrupt(const std::string& detail) {
  reject_model(ModelError::Cause::corrupt, "corrupt model: " + detail);
}

/// What every model holds to, so that it can be saved, and so that no finite input overflows in it.
inline void require_sound(const LearnedBasis& basis, const Network& network) {
  const Index size = basis.demixing.rows();
  const Index columns = basis.demixing.cols();
  if (size < 1 || size > max_block_size || columns < size || columns % size != 0 ||
      (basis.kind == LearnedBasis::Kind::dense && columns != size) || basis.mixing.rows() != size ||
      basis.mixing.cols() != columns || std::ssize(basis.statistics) != columns) {
    reject_corrupt("the dimensions of its basis disagree");
  }
  if (basis.sample_rate < min_sample_rate || basis.sample_rate > max_sample_rate) {
    reject_corrupt("its sample rate is impossible");
  }
  if (basis.frame_ms < 4 || basis.frame_ms > 64) reject_corrupt("its frame must be 4 to 64 ms");
  if (const char* const fault = net::fault_of(network.shape)) {
    reject_corrupt(std::string("its network's ") + fault);
  }
  const auto bounded = [](const float* values, Index count) {
    return std::all_of(values, values + count,
                       [](float x) { return magnitude_bits(x) <= magnitude_bits(65504); });
  };
  if (!bounded(basis.demixing.data(), size * columns) ||
      !bounded(basis.mixing.data(), size * columns) ||
      !bounded(network.weights.data(), std::ssize(network.weights))) {
    reject_corrupt("it holds a weight that is not finite, or is over 65504");
  }
  for (const ComponentStatistics& c : basis.statistics) {
    if (!is_finite(c.rms + c.mean_magnitude + c.exponent) || c.rms <= 0 || c.mean_magnitude <= 0 ||
        c.exponent < min_exponent || c.exponent > max_exponent) {
      reject_corrupt("a statistic of its basis is out of range");
    }
  }
}

}  // namespace detail

/// An immutable basis and, optionally, a network. Copies are cheap and share their data, so any
/// number of enhancers and threads can use one model.
class Model {
 public:
  /// Takes over the parts. Most models come from `train`, `load_model` or `built_in_model`.
  /// \throws ModelError if they contradict each other or are out of range.
  explicit Model(LearnedBasis basis, Network network = {}) {
    detail::require_sound(basis, network);
    detail::net::Plan plan(network.shape, basis.frame_ms);
    parts_ =
        std::make_shared<const Parts>(Parts{std::move(basis), std::move(network), std::move(plan)});
  }

  /// The learned basis.
  [[nodiscard]] const LearnedBasis& basis() const noexcept { return parts_->basis; }

  /// The network; empty if the model has none.
  [[nodiscard]] const Network& network() const noexcept { return parts_->network; }

 private:
  struct Parts {
    LearnedBasis basis;
    Network network;
    detail::net::Plan plan;
  };

  friend const detail::net::Plan& detail::plan_of(const Model& model);

  std::shared_ptr<const Parts> parts_;
};

inline const detail::net::Plan& detail::plan_of(const Model& model) { return model.parts_->plan; }

namespace kit {

/// Identity blocks: what a basis is before training.
inline LearnedBasis identity_basis(LearnedBasis::Kind kind, int sample_rate, Index block_size,
                                   Index blocks) {
  const Index size = block_size * blocks;
  LearnedBasis basis;
  basis.kind = kind;
  basis.sample_rate = sample_rate;
  basis.demixing.setZero(block_size, size);
  for (Index i = 0; i < size; ++i) basis.demixing(i % block_size, i) = 1;
  basis.mixing = basis.demixing;
  basis.statistics.resize(size);
  return basis;
}

/// Rejects a model whose basis is of another kind or block size.
inline void require_basis(const Model& model, LearnedBasis::Kind kind, Index block_size) {
  const auto describe = [](LearnedBasis::Kind k, Index size) {
    return (k == LearnedBasis::Kind::dense ? "a dense basis of "
                                           : "a subband basis in blocks of ") +
           std::to_string(size);
  };
  const LearnedBasis& basis = model.basis();
  if (basis.kind != kind || basis.demixing.rows() != block_size) {
    reject_model(ModelError::Cause::mismatched,
                 "mismatched model: it has " + describe(basis.kind, basis.demixing.rows()) +
                     ", and this enhancer needs " + describe(kind, block_size));
  }
}

}  // namespace kit
}  // namespace clarica
