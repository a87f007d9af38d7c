#pragma once

#include <array>
#include <cstddef>

#include "clarica/core/lane_tools.hpp"

namespace clarica::kit {

/// How many Lanes of running sums the target's vector registers hold, with room for operands.
#ifdef EIGEN_VECTORIZE_AVX512
inline constexpr std::size_t register_tile = 8;
#elif defined(EIGEN_VECTORIZE_AVX) || defined(__aarch64__)
inline constexpr std::size_t register_tile = 4;
#else
inline constexpr std::size_t register_tile = 2;
#endif

/// The matrix product under the transform, the network and the solver:
/// calls `output(row, sum over k < depth of weight(row, k) * input(k))` for each row in [row, end).
///
/// `input` gives Lanes, and `weight` floats or Lanes. At these small sizes Eigen's general product
/// spends as long on packing as on arithmetic; this keeps `Tile` rows of sums in registers instead.
/// Without `Remainder`, the rows must be whole tiles, and less is compiled.
template <std::size_t Tile = register_tile, bool Remainder = true, class Weight, class Input,
          class Output>
CLARICA_FLATTEN void multiply(Index row, Index end, Index depth, Weight weight, Input input,
                              Output output) {
  constexpr auto tile = static_cast<Index>(Tile);
  const Index rest = end - (end - row) % tile;
  for (; row < rest; row += tile) {
    std::array<Lanes, Tile> sums;
    CLARICA_UNROLL
    for (Index t = 0; t < tile; ++t) sums[t] = 0;
    for (Index k = 0; k < depth; ++k) {
      const Lanes x = input(k).pinned();
      CLARICA_UNROLL
      for (Index t = 0; t < tile; ++t) sums[t] = multiply_add(weight(row + t, k), x, sums[t]);
    }
    CLARICA_UNROLL
    for (Index t = 0; t < tile; ++t) output(row + t, sums[t]);
  }
  if constexpr (Remainder && Tile > 1) multiply<Tile / 2>(rest, end, depth, weight, input, output);
}

}  // namespace clarica::kit
