#pragma once

#include <array>
#include <cmath>
#include <complex>
#include <numbers>
#include <vector>

#include "clarica/core/lane_tools.hpp"
#include "clarica/core/product.hpp"

namespace clarica::detail {

/// The sums out[k] = sqrt(2/N) sum in[n] cos(t), and optionally those with sin(t), where
/// t = pi (k + a)(n + b) / N, N = 16 M, and one of a and b is 1/2 and the other 0.
///
/// With n = M p + r and k = 16 v + j, the angle splits into four terms:
///
///     t / pi = (j + a) p / 16  +  v p  +  (j + a)(r + b) / N  +  v (r + b) / M.
///
/// So: a sum over p with j in the lanes, whose sign depends only on the parity of v; a twiddle; and
/// a sum over r, halved by folding r + b with M - (r + b). Both sums are small dense products,
/// input and output stay in natural order, and M may be any number. Frames are short enough for
/// this to beat a general FFT.
class CosineSums {
 public:
  CosineSums(Index size, double a, double b)
      : rows_(size / lane_count),
        mirror_(b > 0 ? rows_ - 1 : rows_),
        pairs_(mirror_ / 2 + 1),
        twiddle_(rows_),
        outer_(2 * pairs_ * rows_) {
    const auto turn = [](double gain, double half_turns) {
      return std::complex<float>(std::polar(gain, std::numbers::pi * half_turns));
    };
    const auto fill = [&](ComplexLanes& lanes, double gain, double step) {
      for (int j = 0; j < lane_count; ++j) {
        const std::complex<float> z = turn(gain, (j + a) * step);
        lanes.re[j] = z.real();
        lanes.im[j] = z.imag();
      }
    };
    const auto n = static_cast<double>(size);
    for (int p = 0; p < lane_count; ++p) fill(inner_[p], std::sqrt(2 / n), p / 16.0);
    for (int r = 0; r < rows_; ++r) fill(twiddle_[r], 1, (r + b) / n);
    for (int r = 0; r < pairs_; ++r) {
      for (int v = 0; v < rows_; ++v) {
        const std::complex<float> z = turn(1, v * (r + b) * 16 / n);
        outer_[rows_ * 2 * r + v] = z.real();
        outer_[rows_ * (2 * r + 1) + v] = z.imag();
      }
    }
  }

  /// How many Lanes of scratch `run` needs.
  [[nodiscard]] Index scratch_size() const { return 8 * pairs_; }

  /// Either output may be null, or `in`.
  void run(const float* in, float* cosines, float* sines, Lanes* scratch) const {
    fold(in, scratch);
    for (Index parity = 0; parity < 2; ++parity) {
      if (cosines != nullptr) sum_pairs(scratch + 4 * pairs_ * parity, parity, cosines);
      if (sines != nullptr) sum_pairs(scratch + 4 * pairs_ * parity + 2 * pairs_, parity, sines);
    }
  }

 private:
  struct ComplexLanes {
    Lanes re = 0;
    Lanes im = 0;
  };

  /// The twiddled sums over p, for even v and for odd v.
  [[nodiscard]] std::array<ComplexLanes, 2> sum_row(const float* in, Index r) const {
    std::array<ComplexLanes, 2> sums;
    CLARICA_UNROLL
    for (Index p = 0; p < lane_count; ++p) {
      sums[p % 2].re = multiply_add(in[rows_ * p + r], inner_[p].re, sums[p % 2].re);
      sums[p % 2].im = multiply_add(in[rows_ * p + r], inner_[p].im, sums[p % 2].im);
    }
    const auto twiddled = [&w = twiddle_[r]](const Lanes& re, const Lanes& im) {
      return ComplexLanes{re * w.re - im * w.im, re * w.im + im * w.re};
    };
    return {twiddled(sums[0].re + sums[1].re, sums[0].im + sums[1].im),
            twiddled(sums[0].re - sums[1].re, sums[0].im - sums[1].im)};
  }

  /// For each parity and each output, the factors of cos and sin in every pair of rows.
  CLARICA_KERNEL void fold(const float* in, Lanes* folded) const {
    for (Index r = 0; r < pairs_; ++r) {
      const Index twin = mirror_ - r;
      const auto rows = sum_row(in, r);
      const auto twins = twin == r || twin == rows_ ? decltype(rows){} : sum_row(in, twin);
      CLARICA_UNROLL
      for (Index parity = 0; parity < 2; ++parity) {
        const float sign = parity == 0 ? 1 : -1;
        Lanes* const cosine = folded + 4 * pairs_ * parity + 2 * r;
        Lanes* const sine = cosine + 2 * pairs_;
        cosine[0] = rows[parity].re + sign * twins[parity].re;
        cosine[1] = sign * twins[parity].im - rows[parity].im;
        sine[0] = rows[parity].im + sign * twins[parity].im;
        sine[1] = rows[parity].re - sign * twins[parity].re;
      }
    }
  }

  CLARICA_KERNEL void sum_pairs(const Lanes* folded, Index parity, float* out) const {
    const float* const outer = outer_.data() + parity;
    const Index rows = rows_;
    // A quarter more than usual, since M / 2 is a multiple of 5 at the common rates.
    multiply<register_tile * 5 / 4>(
        0, (rows + 1 - parity) / 2, 2 * pairs_,
        [=](Index i, Index k) { return outer[rows * k + 2 * i]; },
        [=](Index k) { return folded[k]; },
        [=](Index i, const Lanes& sum) { store(out + lane_count * (2 * i + parity), sum); });
  }

  Index rows_;
  Index mirror_;
  Index pairs_;
  std::array<ComplexLanes, lane_count> inner_;
  std::vector<ComplexLanes> twiddle_;
  std::vector<float> outer_;
};

/// The orthonormal DCT-II of a multiple of 16 samples, with the matching sine transform.
/// It holds only tables, so streams can share it; each brings its own scratch.
class Dct {
 public:
  explicit Dct(Index size) : forward_(size, 0, 0.5), inverse_(size, 0.5, 0) {}

  [[nodiscard]] std::vector<Lanes> make_scratch() const {
    return std::vector<Lanes>(inverse_.scratch_size());
  }

  /// Replaces samples by their DCT. `sines` may be null.
  void forward(float* values, float* sines, std::vector<Lanes>& scratch) const {
    forward_.run(values, values, sines, scratch.data());
    values[0] *= root_half;
  }

  /// Replaces DCT coefficients by their samples.
  void inverse(float* values, std::vector<Lanes>& scratch) const {
    values[0] *= root_half;
    inverse_.run(values, values, nullptr, scratch.data());
  }

  /// Applies the transpose of the sine transform, in place.
  void transposed_sines(float* values, std::vector<Lanes>& scratch) const {
    inverse_.run(values, nullptr, values, scratch.data());
  }

 private:
  static constexpr float root_half = std::numbers::sqrt2_v<float> / 2;

  CosineSums forward_;
  CosineSums inverse_;
};

}  // namespace clarica::detail
