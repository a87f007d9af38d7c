#pragma once

#include <array>

#include "clarica/network/layers.hpp"

// The shape of the network, which is part of the model format, and its one forward pass.

namespace clarica::detail::net {

inline constexpr Index bands_per_group = 4;
inline constexpr Index bands = bands_per_group * lane_count;
inline constexpr Index reach = 6;  // Bands that a group sees on each side of its own.
inline constexpr Index features_per_band = 3;
inline constexpr Index inputs = features_per_band * (bands_per_group + 2 * reach);
inline constexpr Index width = 32;
inline constexpr Index depth = 3;
inline constexpr Index outputs = 2 * bands_per_group;

/// The least that a recurrent state is renewed in a frame. So the network forgets within seconds,
/// and cannot wander over hours to states that short training clips never reached.
inline constexpr float least_renewal = 0.002F;

/// Two residual steps: along time, a gated recurrent cell; then along frequency, a mix.
struct Block {
  explicit constexpr Block(Index start)
      : cell{start}, before_mix{cell.end()}, mix{before_mix.end()}, after_mix{mix.end()} {}

  Dense<2 * width, 2 * width> cell;  // From input and state, to renewal gates and candidates.
  Dense<width, width> before_mix;
  Mix<width> mix;
  Dense<width, width> after_mix;
};

inline constexpr Dense<inputs, width> input_layer{0};

constexpr Block block(Index i) { return Block(input_layer.end() + i * Block(0).after_mix.end()); }

inline constexpr Dense<width, outputs> output_layer{block(depth).cell.start};
inline constexpr Index weight_count = output_layer.end();

using State = std::array<Activations<width>, depth>;

struct BlockTrace {
  Activations<2 * width> joined;    // The block's input, then the state before this frame.
  Activations<2 * width> squashed;  // Renewal gates from -1 to 1, then candidates.
  Activations<width> middle;
  Activations<width> hidden;
  Activations<width> mixed;
};

/// The activations of one frame. Training keeps those of every block; inference reuses one.
template <Index Kept>
struct Trace {
  Activations<inputs> input;
  std::array<BlockTrace, Kept> blocks;
  Activations<width> last;
  Activations<outputs> output;
};

inline Lanes renewal(const Lanes& squashed) {
  return (1 + least_renewal) / 2 + (1 - least_renewal) / 2 * squashed;
}

CLARICA_KERNEL inline void forward(const float* weights, const Block& layers, Activations<width>& x,
                                   Activations<width>& state, BlockTrace& t) {
  for (Index i = 0; i < width; ++i) {
    t.joined[i] = x[i];
    t.joined[width + i] = state[i];
  }
  layers.cell.apply(weights, t.joined.data(), [&](Index i, const Lanes& y) { t.squashed[i] = y; });
  for (Lanes& y : t.squashed) y = squash(y);
  for (Index i = 0; i < width; ++i) {
    state[i] += renewal(t.squashed[i]) * (t.squashed[width + i] - state[i]);
    t.middle[i] = x[i] + state[i];
  }
  layers.before_mix.apply(weights, t.middle.data(),
                          [&](Index i, const Lanes& y) { t.hidden[i] = y.max(0.0F); });
  layers.mix.apply(weights, t.hidden, t.mixed);
  layers.after_mix.apply(weights, t.mixed.data(),
                         [&](Index i, const Lanes& y) { x[i] = t.middle[i] + y; });
}

/// Takes `trace.input` to `trace.output`, and moves the state on by one frame.
template <Index Kept>
void forward(const float* weights, State& state, Trace<Kept>& trace) {
  Activations<width>& x = trace.last;
  input_layer.apply(weights, trace.input.data(),
                    [&](Index i, const Lanes& y) { x[i] = y.max(0.0F); });
  for (Index i = 0; i < depth; ++i) forward(weights, block(i), x, state[i], trace.blocks[i % Kept]);
  output_layer.apply(weights, x.data(), [&](Index i, const Lanes& y) { trace.output[i] = y; });
}

}  // namespace clarica::detail::net
