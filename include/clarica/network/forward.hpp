#pragma once

#include <algorithm>
#include <vector>

#include "clarica/network/plan.hpp"

namespace clarica::detail::net {

/// The least that a recurrent state is renewed in a frame. So the network forgets within seconds,
/// and cannot wander over hours to states that short training clips never reached.
inline constexpr float least_renewal = 0.002F;

inline Lanes renewal(const Lanes& squashed) {
  return (1 + least_renewal) / 2 + (1 - least_renewal) / 2 * squashed;
}

/// The activations of one frame. Training keeps those of every block; inference reuses one set.
class Trace {
 public:
  /// Those of one block.
  struct Part {
    Lanes* joined;    // The block's input, then the state before this frame.
    Lanes* squashed;  // Renewal gates from -1 to 1, then candidates.
    Lanes* middle;
    Lanes* hidden;
    Lanes* mixed;
  };

  Trace(const Plan& plan, bool keep_all)
      : width_(plan.width),
        inputs_(plan.input.inputs),
        first_(inputs_ + width_ + plan.output.outputs),
        stride_(keep_all ? 7 * width_ : 0),
        values_(first_ + 7 * width_ + stride_ * (std::ssize(plan.blocks) - 1), Lanes(0)) {}

  Lanes* input() { return values_.data(); }
  Lanes* last() { return input() + inputs_; }
  Lanes* output() { return last() + width_; }

  Part block(Index i) {
    Lanes* const at = &values_[first_ + i * stride_];
    return {at, at + 2 * width_, at + 4 * width_, at + 5 * width_, at + 6 * width_};
  }

 private:
  Index width_;
  Index inputs_;
  Index first_;
  Index stride_;
  std::vector<Lanes> values_;
};

/// Takes the trace's input to its output, and moves the state of each block on by one frame.
CLARICA_KERNEL inline void forward(const Plan& plan, const float* weights, Lanes* state,
                                   Trace& trace) {
  const Index width = plan.width;
  Lanes* const x = trace.last();
  plan.input.apply(weights, trace.input(), x);
  for (Index i = 0; i < width; ++i) x[i] = x[i].max(0.0F);
  for (Index b = 0; b < std::ssize(plan.blocks); ++b, state += width) {
    const Block& layers = plan.blocks[b];
    const Trace::Part t = trace.block(b);
    for (Index i = 0; i < width; ++i) {
      t.joined[i] = x[i];
      t.joined[width + i] = state[i];
    }
    layers.cell.apply(weights, t.joined, t.squashed);
    for (Index i = 0; i < 2 * width; ++i) t.squashed[i] = squash(t.squashed[i]);
    for (Index i = 0; i < width; ++i) {
      state[i] += renewal(t.squashed[i]) * (t.squashed[width + i] - state[i]);
      t.middle[i] = x[i] + state[i];
    }
    layers.before_mix.apply(weights, t.middle, t.hidden);
    for (Index i = 0; i < width; ++i) t.hidden[i] = t.hidden[i].max(0.0F);
    layers.mix.apply(weights, t.hidden, t.mixed);
    layers.after_mix.apply(weights, t.mixed, x);
    for (Index i = 0; i < width; ++i) x[i] += t.middle[i];
  }
  plan.output.apply(weights, x, trace.output());
}

}  // namespace clarica::detail::net
