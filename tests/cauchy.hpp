#pragma once

#include "clarica/prior/concept.hpp"

namespace clarica::test {

/// A prior as a user would write it, with no shrinkage of its own.
struct Cauchy {
  static Lanes penalty(const Lanes& m, const Scale& scale) {
    return (1.0F + (m / scale.deviation).square()).log();
  }

  static Lanes variance(const Lanes& m, const Scale& scale) {
    return (scale.deviation.square() + m.square()) / 2.0F;
  }
};

}  // namespace clarica::test
