#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "clarica/model/model.hpp"

namespace clarica::detail {

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

/// CRC-32 as in zlib and PNG.
inline std::uint32_t crc32(ByteView bytes) {
  static constexpr auto table = [] {
    std::array<std::uint32_t, 256> remainders{};
    for (std::uint32_t byte = 0; byte < remainders.size(); ++byte) {
      std::uint32_t r = byte;
      for (int bit = 0; bit < 8; ++bit) r = (r >> 1U) ^ ((r & 1U) * 0xedb8'8320U);
      remainders[byte] = r;
    }
    return remainders;
  }();
  std::uint32_t crc = ~0U;
  for (const std::uint8_t byte : bytes) crc = (crc >> 8U) ^ table[(crc ^ byte) & 0xffU];
  return ~crc;
}

/// Appends little-endian values, whatever the host's byte order.
struct ByteWriter {
  Bytes bytes;

  void integer(std::uint64_t value, std::size_t width = 4) {
    for (std::size_t i = 0; i < width; ++i) {
      bytes.push_back(static_cast<std::uint8_t>(value >> (8 * i)));
    }
  }

  void real(float value) { integer(std::bit_cast<std::uint32_t>(value)); }

  void append(ByteView more) {
    for (const std::uint8_t byte : more) bytes.push_back(byte);
  }
};

/// Reads what ByteWriter wrote, and never past the end.
struct ByteReader {
  ByteView rest;

  ByteView take(std::size_t count) {
    if (count > rest.size()) reject_corrupt("a section is shorter than its contents");
    const ByteView taken = rest.first(count);
    rest = rest.subspan(count);
    return taken;
  }

  std::uint32_t integer(std::size_t width = 4) {
    const ByteView taken = take(width);
    std::uint32_t value = 0;
    for (std::size_t i = 0; i < width; ++i) value |= std::uint32_t{taken[i]} << (8 * i);
    return value;
  }

  float real() { return std::bit_cast<float>(integer()); }
};

}  // namespace clarica::detail
