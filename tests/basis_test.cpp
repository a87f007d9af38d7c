#include <doctest/doctest.h>

#include <cmath>
#include <numbers>

#include "clarica/clarica.hpp"
#include "signals.hpp"

namespace clarica::test {

TEST_CASE("the DCT and its sine transform equal their definitions, and the inverse undoes it") {
  for (const int size : {16, 32, 48, 160, 208, 320, 880}) {
    CAPTURE(size);
    const Signal x = white_noise(size, 1);
    Signal expected_cosines(size);
    Signal expected_sines(size);
    for (int k = 0; k < size; ++k) {
      for (int n = 0; n < size; ++n) {
        const double angle = std::numbers::pi * k * (n + 0.5) / size;
        const double term = x[n] * std::sqrt((k == 0 ? 1.0 : 2.0) / size);
        expected_cosines[k] += static_cast<float>(term * std::cos(angle));
        expected_sines[k] += static_cast<float>(term * std::sin(angle));
      }
    }
    const detail::Dct dct(size);
    auto scratch = dct.make_scratch();
    Signal values = x;
    Signal sines(size);
    dct.forward(x.data(), values.data(), sines.data(), size, scratch);
    CHECK(agreement_db(expected_cosines, values) > 110);
    CHECK(agreement_db(expected_sines, sines) > 110);
    Signal lowest(16);
    dct.forward(x.data(), lowest.data(), nullptr, 16, scratch);
    CHECK(agreement_db(View(expected_cosines).first(16), lowest) > 110);
    dct.inverse(values.data(), scratch);
    CHECK(agreement_db(x, values) > 110);
  }
}

namespace {

/// The agreement of a signal with its frames, analysed and added back together.
template <BasisPolicy Basis>
double reconstruction_db(int rate) {
  Basis basis(Basis::default_model(rate), rate);
  const Index size = basis.layout().size;
  const Signal x = white_noise(8 * size, 1);
  Signal rebuilt(x.size());
  Signal y(size);
  Signal energy(size);
  for (Index start = 0; start <= 7 * size; start += basis.layout().hop) {
    basis.analyse({&x[start], size}, {y.data(), size}, {energy.data(), size});
    basis.synthesise({y.data(), size}, {&rebuilt[start], size});
  }
  return agreement_db(View(x).subspan(size, 6 * size), View(rebuilt).subspan(size, 6 * size));
}

}  // namespace

TEST_CASE("every basis reconstructs perfectly") {
  for (const int rate : {8000, 11025, 16000, 22050, 44100, 48000, 192000}) {
    CAPTURE(rate);
    CHECK(reconstruction_db<SubbandBasis>(rate) > 110);
    CHECK(reconstruction_db<KongBasis>(rate) > 110);
  }
  CHECK(reconstruction_db<HongBasis>(16000) > 90);
  CHECK(reconstruction_db<LiteralKongBasis>(8000) > 110);
}

TEST_CASE("the pooled energy of a tone does not swing with its phase") {
  SubbandBasis basis(built_in_model(), 16000);
  const Signal x = tone(400, 1010.0F / 16000, 1);
  Signal y(320);
  Signal energy(320);
  Signal pooled;
  Signal plain;
  for (int start = 0; start < 16; ++start) {
    basis.analyse({&x[start], 320}, {y.data(), 320}, {energy.data(), 320});
    pooled.push_back(energy[40]);
    plain.push_back(y[40] * y[40]);
  }
  CHECK(std::ranges::min(pooled) > 0.99F * std::ranges::max(pooled));
  CHECK(std::ranges::min(plain) < 0.1F * std::ranges::max(plain));
}

}  // namespace clarica::test
