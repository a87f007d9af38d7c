#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "clarica/core/layout.hpp"
#include "clarica/model/bytes.hpp"
#include "clarica/model/model.hpp"

// docs/model-format.md specifies these bytes. Every released version must stay readable.

namespace clarica {

/// The largest model file, in bytes.
inline constexpr std::size_t max_model_size = std::size_t{16} << 20U;

namespace detail {

inline constexpr std::array<std::uint8_t, 8> model_magic{'C', 'L', 'A', 'R', 'I', 'C', 'A', 0x1a};
inline constexpr std::uint32_t format_version = 1;
inline constexpr std::size_t header_size = 24;
inline constexpr std::uint32_t basis_section = 1;
inline constexpr std::uint32_t network_section = 2;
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
  if (kind > 1 || (kind == 0 && blocks != 1) || rate < min_sample_rate || rate > max_sample_rate) {
    reject_corrupt("its basis has an impossible kind or sample rate");
  }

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
    if (std::min({component.rms, component.mean_magnitude, component.exponent}) <= 0) {
      reject_corrupt("a statistic of its basis is not positive");
    }
  }
  return basis;
}

/// Weights are stored as IEEE half floats.
inline Bytes write_network(const NetworkWeights& weights) {
  ByteWriter out;
  for (const float weight : weights) {
    out.integer(Eigen::numext::bit_cast<std::uint16_t>(Eigen::half(weight)), 2);
  }
  return out.bytes;
}

inline NetworkWeights read_network(ByteReader in) {
  NetworkWeights weights(divide_up(static_cast<Index>(in.rest.size()), 2));
  for (float& weight : weights) {
    const auto bits = static_cast<std::uint16_t>(in.integer(2));
    weight = ByteReader::finite(static_cast<float>(Eigen::numext::bit_cast<Eigen::half>(bits)));
  }
  return weights;
}

/// Checks the header and both checksums, and returns the sections.
inline ByteView read_envelope(ByteView bytes) {
  using Cause = ModelError::Cause;
  const auto require_size = [&](std::size_t size) {
    if (bytes.size() >= size) return;
    reject_model(Cause::truncated, "truncated model: it has " + std::to_string(bytes.size()) +
                                       " bytes, and needs " + std::to_string(size));
  };
  const ByteView start = bytes.first(std::min(bytes.size(), model_magic.size()));
  if (!std::equal(start.begin(), start.end(), model_magic.begin())) {
    reject_model(Cause::not_a_model, "not a clarica model");
  }
  require_size(header_size);
  ByteReader header{bytes.subspan(model_magic.size())};
  const std::uint32_t file_version = header.integer();
  const std::uint64_t length = header.integer();
  const std::uint32_t checksum = header.integer();
  if (header.integer() != crc32(bytes.first(header_size - 4))) {
    reject_corrupt("the checksum of its header is wrong");
  }
  if (file_version > format_version) {
    reject_model(Cause::newer_version, "model of format version " + std::to_string(file_version) +
                                           ": this release reads up to version " +
                                           std::to_string(format_version));
  }
  if (header_size + length > max_model_size) {
    reject_model(Cause::too_large, "model too large: it claims " + std::to_string(length) +
                                       " bytes; the limit is " + std::to_string(max_model_size));
  }
  require_size(header_size + length);
  if (header.rest.size() > length) reject_corrupt("bytes follow its end");
  if (crc32(header.rest) != checksum) reject_corrupt("its checksum is wrong");
  return header.rest;
}

/// Puts the header before the sections.
inline Bytes write_envelope(ByteView sections) {
  ByteWriter out;
  out.append(model_magic);
  out.integer(format_version);
  out.integer(sections.size());
  out.integer(crc32(sections));
  out.integer(crc32(out.bytes));
  out.append(sections);
  return out.bytes;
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
  if (!model.network().empty())
    add(detail::network_section, detail::write_network(model.network()));
  return detail::write_envelope(sections.bytes);
}

/// Reads the bytes of a model file, such as those of an embedded model.
/// \throws ModelError, which says whether they are truncated, corrupt or something else.
inline Model model_from_bytes(std::span<const std::uint8_t> bytes) {
  detail::ByteReader sections{detail::read_envelope(bytes)};
  std::optional<LearnedBasis> basis;
  NetworkWeights network;
  while (!sections.rest.empty()) {
    const std::uint32_t tag = sections.integer();
    const detail::ByteReader body{sections.take(sections.integer())};
    if (tag == detail::basis_section) basis = detail::read_basis(body);
    if (tag == detail::network_section) network = detail::read_network(body);
  }
  if (!basis) detail::reject_corrupt("it has no basis");
  return Model(std::move(*basis), std::move(network));
}

}  // namespace clarica
