#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "clarica/model/envelope.hpp"
#include "clarica/model/model.hpp"

// docs/model-format.md specifies these bytes. Every released version must stay readable.

namespace clarica {

namespace detail {

inline constexpr std::uint32_t basis_section = 1;
inline constexpr std::uint32_t weights_section = 2;
inline constexpr std::uint32_t frame_section = 3;
inline constexpr std::uint32_t shape_section = 4;
inline constexpr std::uint32_t includes_noise_flag = 1;
inline constexpr std::uint32_t orthogonal_flag = 2;

/// Each block transposed: the inverse of an orthogonal basis.
inline Eigen::MatrixXf transposed_blocks(const Eigen::MatrixXf& blocks) {
  const Index n = blocks.rows();
  Eigen::MatrixXf result(n, blocks.cols());
  for (Index column = 0; column < blocks.cols(); ++column) {
    for (Index i = 0; i < n; ++i) result(i, column) = blocks(column % n, column / n * n + i);
  }
  return result;
}

inline Bytes write_basis(const LearnedBasis& basis) {
  const auto entries = [](const Eigen::MatrixXf& m) {
    return std::span(m.data(), static_cast<std::size_t>(m.size()));
  };
  const Eigen::MatrixXf transposed = transposed_blocks(basis.demixing);
  const bool orthogonal =
      std::equal(transposed.data(), transposed.data() + transposed.size(), basis.mixing.data());
  ByteWriter out;
  out.integer(static_cast<std::uint32_t>(basis.kind));
  out.integer((basis.includes_noise ? includes_noise_flag : 0) |
              (orthogonal ? orthogonal_flag : 0));
  out.integer(basis.sample_rate);
  out.integer(basis.demixing.rows());
  out.integer(basis.demixing.cols() / basis.demixing.rows());
  for (const float value : entries(basis.demixing)) out.real(value);
  if (!orthogonal) {
    for (const float value : entries(basis.mixing)) out.real(value);
  }
  for (const ComponentStatistics& component : basis.statistics) {
    out.real(component.rms);
    out.real(component.mean_magnitude);
    out.real(component.exponent);
  }
  return out.bytes;
}

inline LearnedBasis read_basis(ByteReader in) {
  const std::uint32_t kind = in.integer();
  const std::uint32_t flags = in.integer();
  const std::uint32_t rate = in.integer();
  const std::uint64_t block_size = in.integer();
  const std::uint64_t blocks = in.integer();
  if (block_size > max_block_size) {
    reject_model(ModelError::Cause::too_large, "model too large: it claims blocks of " +
                                                   std::to_string(block_size) + "; the limit is " +
                                                   std::to_string(max_block_size));
  }
  const bool orthogonal = (flags & orthogonal_flag) != 0;
  const std::uint64_t size = block_size * blocks;
  // Settled before anything is allocated: the dimensions must account for the bytes exactly.
  if (size == 0 || in.rest.size() != 4 * size * (block_size * (orthogonal ? 1 : 2) + 3)) {
    reject_corrupt("the dimensions of its basis do not match its size");
  }
  if (kind > 1) reject_corrupt("its basis is of an unknown kind");

  const auto matrix = [&] {
    Eigen::MatrixXf m(static_cast<Index>(block_size), static_cast<Index>(size));
    std::generate_n(m.data(), m.size(), [&] { return in.real(); });
    return m;
  };
  LearnedBasis basis;
  basis.kind = static_cast<LearnedBasis::Kind>(kind);
  basis.sample_rate = static_cast<int>(rate);
  basis.includes_noise = (flags & includes_noise_flag) != 0;
  basis.demixing = matrix();
  basis.mixing = orthogonal ? transposed_blocks(basis.demixing) : matrix();
  basis.statistics.resize(size);
  for (ComponentStatistics& component : basis.statistics) {
    component = {in.real(), in.real(), in.real()};
  }
  return basis;
}

/// Weights are stored as IEEE half floats.
inline Bytes write_weights(const NetworkWeights& weights) {
  ByteWriter out;
  for (const float weight : weights) {
    out.integer(Eigen::numext::bit_cast<std::uint16_t>(Eigen::half(weight)), 2);
  }
  return out.bytes;
}

inline NetworkWeights read_weights(ByteReader in) {
  NetworkWeights weights(divide_up(static_cast<Index>(in.rest.size()), 2));
  for (float& weight : weights) {
    const auto bits = static_cast<std::uint16_t>(in.integer(2));
    weight = static_cast<float>(Eigen::numext::bit_cast<Eigen::half>(bits));
  }
  return weights;
}

inline Bytes write_shape(const NetworkShape& shape) {
  ByteWriter out;
  for (const int value : {shape.width, shape.depth, shape.feedback, shape.look_ahead})
    out.integer(value);
  out.integer(shape.detects_voice ? 1 : 0);
  out.integer(shape.band_centres.size());
  for (const float centre : shape.band_centres) out.real(centre);
  out.integer(shape.features.size());
  for (const NetworkFeature& feature : shape.features) {
    out.integer(static_cast<std::uint32_t>(feature.kind));
    out.integer(feature.reach);
    out.integer(feature.periods);
    out.integer(feature.age);
  }
  return out.bytes;
}

inline NetworkShape read_shape(ByteReader in) {
  const auto number = [&] { return static_cast<int>(in.integer()); };
  NetworkShape shape;
  for (int* value : {&shape.width, &shape.depth, &shape.feedback, &shape.look_ahead})
    *value = number();
  shape.detects_voice = number() != 0;
  shape.band_centres = {};
  shape.features = {};
  for (std::uint32_t left = in.integer(); left > 0; --left) shape.band_centres.push_back(in.real());
  for (std::uint32_t left = in.integer(); left > 0; --left) {
    const auto kind = static_cast<NetworkFeature::Kind>(std::min(in.integer(), 255U));
    shape.features.push_back({kind, number(), number(), number()});
  }
  return shape;
}

/// Version 1 stated no shape, since every network had this one.
inline NetworkShape version_1_shape() {
  using enum NetworkFeature::Kind;
  NetworkShape shape{.band_centres = {0},
                     .features = {{change, 6}, {level, 6}, {snr, 6}},
                     .width = 32,
                     .depth = 3,
                     .feedback = 32,
                     .look_ahead = 0,
                     .detects_voice = false};
  for (float bin = 0; shape.band_centres.size() < 63;) {
    bin += std::max(2.0F, 0.0495F * bin);
    shape.band_centres.push_back(25 * bin);
  }
  shape.band_centres.push_back(7975);
  return shape;
}

}  // namespace detail

/// The bytes of a model file.
inline std::vector<std::uint8_t> model_to_bytes(const Model& model) {
  detail::ByteWriter sections;
  const auto add = [&](std::uint32_t tag, const detail::Bytes& body) {
    sections.integer(tag);
    sections.integer(body.size());
    sections.append(body);
  };
  add(detail::basis_section, detail::write_basis(model.basis()));
  detail::ByteWriter frame;
  frame.integer(model.basis().frame_ms);
  add(detail::frame_section, frame.bytes);
  add(detail::shape_section, detail::write_shape(model.network().shape));
  add(detail::weights_section, detail::write_weights(model.network().weights));
  return detail::write_envelope(sections.bytes);
}

/// Reads the bytes of a model file, such as those of an embedded model.
/// \throws ModelError, which says whether they are truncated, corrupt or something else.
inline Model model_from_bytes(std::span<const std::uint8_t> bytes) {
  detail::ByteReader sections{detail::read_envelope(bytes)};
  std::optional<LearnedBasis> basis;
  Network network{.shape = detail::version_1_shape()};
  int frame_ms = 20;
  while (!sections.rest.empty()) {
    const std::uint32_t tag = sections.integer();
    detail::ByteReader body{sections.take(sections.integer())};
    if (tag == detail::basis_section) basis = detail::read_basis(body);
    if (tag == detail::weights_section) network.weights = detail::read_weights(body);
    if (tag == detail::frame_section) frame_ms = static_cast<int>(body.integer());
    if (tag == detail::shape_section) network.shape = detail::read_shape(body);
  }
  if (!basis) detail::reject_corrupt("it has no basis");
  basis->frame_ms = frame_ms;
  return Model(std::move(*basis), std::move(network));
}

}  // namespace clarica
