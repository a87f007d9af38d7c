#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "networks.hpp"

namespace clarica::test {

TEST_CASE("the pitch tracker finds a period between samples, at any rate") {
  for (const int rate : {8000, 16000, 44100}) {
    for (const float hertz : {83.0F, 147.0F, 311.0F}) {
      CAPTURE(rate);
      CAPTURE(hertz);
      const Signal input = sum(sung_note(rate, hertz, 0, rate), brown_noise(rate, 0.02F));
      SubbandBasis basis(built_in_model(), rate);
      const Layout layout = basis.layout();
      net::PitchTracker tracker({layout, built_in_model(), false, {}, {}, {}});
      Signal y(layout.size);
      Signal energy(layout.size);
      const Signal noise(layout.size, 1e-4F);
      net::Pitch pitch;
      for (Index t = 0; t < 20; ++t) {
        const Index size = layout.size;
        basis.analyse({&input[t * layout.hop], size}, {y.data(), size}, {energy.data(), size});
        pitch = tracker.update(
            {{energy.data(), size}, {y.data(), size, 1, size}, {nullptr, 0, 0, 0}}, noise.data());
      }
      const float periods = pitch.period * hertz / static_cast<float>(rate);
      CHECK(std::abs(periods - std::max(std::round(periods), 1.0F)) < 0.01);
    }
  }
}

TEST_CASE(
    "a two-sided shift leaves nothing of a periodic signal, and less of noise than one side") {
  using enum NetworkFeature::Kind;
  const Layout layout = SubbandBasis(built_in_model(), 16000).layout();
  const auto left_of = [&](const Signal& input, const NetworkFeature& feature, float period) {
    net::ShiftedSignal signal({layout, built_in_model(), false, {}, {}, {}}, 0, 270);
    Eigen::ArrayXf coefficients(layout.size);
    Eigen::ArrayXf energy(layout.size);
    float sum = 0;
    for (Index t = 0; t < 90; ++t) {
      signal.append({&input[t * layout.hop], layout.size, 1, layout.size});
      signal.analyse_difference(feature, period, {coefficients.data(), layout.size},
                                {energy.data(), layout.size});
      if (t > 4) sum += energy.sum();
    }
    return sum;
  };
  for (const float period : {40.0F, 97.5F, 264.0F}) {
    CAPTURE(period);
    const Signal note = tone(16000, 2 / period, 1);
    CHECK(left_of(note, {two_sided, 0, 1}, period) <
          1e-4F * left_of(note, {two_sided, 0, 1}, 0.75F * period));
  }
  // Of unit noise, one side leaves 1 + 1, and both 1 + 1/4 + 1/4.
  const Signal noise = white_noise(16000, 1);
  CHECK(left_of(noise, {two_sided, 0, 1}, 40) / left_of(noise, {periodicity, 0, -1}, 40) ==
        doctest::Approx(0.75).epsilon(0.02));
}

}  // namespace clarica::test
