#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include "clarica/model/bytes.hpp"

// The header around the sections of a model file or a checkpoint: see docs/model-format.md.

namespace clarica {

/// The largest model file, in bytes.
inline constexpr std::size_t max_model_size = std::size_t{16} << 20U;

namespace detail {

inline constexpr std::array<std::uint8_t, 8> model_magic{'C', 'L', 'A', 'R', 'I', 'C', 'A', 0x1a};
inline constexpr std::uint32_t format_version = 2;
inline constexpr std::size_t header_size = 24;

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
}  // namespace clarica
