#pragma once

#include <array>
#include <cmath>
#include <complex>
#include <numbers>
#include <vector>

#include "clarica/core/lane_tools.hpp"
#include "clarica/core/product.hpp"

namespace clarica::detail {

/// Its squares sum to one at half overlap.
inline Eigen::ArrayXf sine_window(Index size) {
  const double half_step = std::numbers::pi / static_cast<double>(2 * size);
  return Eigen::ArrayXd::LinSpaced(size, half_step, std::numbers::pi - half_step)
      .sin()
      .cast<float>();
}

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
  [[nodiscard]] Index scratch_size() const { return 8 * pairs_ + 4 * rows_; }

  /// Gives the first `count` sums, in whole Lanes. Either output may be null, or `in`.
  void run(const float* in, float* cosines, float* sines, Index count, Lanes* scratch) const {
    sum_columns(in, scratch + 8 * pairs_);
    fold(scratch + 8 * pairs_, scratch);
    for (Index parity = 0; parity < 2; ++parity) {
      if (cosines != nullptr) sum_pairs(scratch + 4 * pairs_ * parity, parity, count, cosines);
      if (sines != nullptr)
        sum_pairs(scratch + 4 * pairs_ * parity + 2 * pairs_, parity, count, sines);
    }
  }

 private:
  /// A quarter more than usual, since M / 2 is a multiple of 5 at the common rates.
  static constexpr std::size_t tile = register_tile * 5 / 4;

  struct ComplexLanes {
    Lanes re = 0;
    Lanes im = 0;
  };

  /// The sums over even p and over odd p: real parts, then imaginary parts, for each row.
  CLARICA_KERNEL void sum_columns(const float* in, Lanes* sums) const {
    const Index rows = rows_;
    for (Index part = 0; part < 4; ++part) {
      const float* const first = in + part / 2 * rows;
      const ComplexLanes* const inner = &inner_[part / 2];
      const auto member = part % 2 == 0 ? &ComplexLanes::re : &ComplexLanes::im;
      multiply<tile>(
          0, rows, lane_count / 2, [=](Index r, Index k) { return first[2 * rows * k + r]; },
          [=](Index k) { return inner[2 * k].*member; },
          [=](Index r, const Lanes& sum) { sums[4 * r + part] = sum; });
    }
  }

  /// A row's twiddled sum over p, for even v with a sign of 1 and for odd v with -1.
  [[nodiscard]] ComplexLanes twiddled(const Lanes* sums, Index r, float sign) const {
    const Lanes re = sums[4 * r] + sign * sums[4 * r + 2];
    const Lanes im = sums[4 * r + 1] + sign * sums[4 * r + 3];
    return {re * twiddle_[r].re - im * twiddle_[r].im, re * twiddle_[r].im + im * twiddle_[r].re};
  }

  /// For each parity and each output, the factors of cos and sin in every pair of rows.
  CLARICA_KERNEL void fold(const Lanes* sums, Lanes* folded) const {
    for (Index r = 0; r < pairs_; ++r) {
      const Index twin = mirror_ - r;
      CLARICA_UNROLL
      for (Index parity = 0; parity < 2; ++parity) {
        const float sign = parity == 0 ? 1 : -1;
        const ComplexLanes row = twiddled(sums, r, sign);
        const ComplexLanes other =
            twin == r || twin == rows_ ? ComplexLanes{} : twiddled(sums, twin, sign);
        Lanes* const cosine = folded + 4 * pairs_ * parity + 2 * r;
        Lanes* const sine = cosine + 2 * pairs_;
        cosine[0] = row.re + sign * other.re;
        cosine[1] = sign * other.im - row.im;
        sine[0] = row.im + sign * other.im;
        sine[1] = row.re - sign * other.re;
      }
    }
  }

  CLARICA_KERNEL void sum_pairs(const Lanes* folded, Index parity, Index count, float* out) const {
    const float* const outer = outer_.data() + parity;
    const Index rows = rows_;
    multiply<tile>(
        0, (count / lane_count + 1 - parity) / 2, 2 * pairs_,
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
  explicit Dct(Index size) : size_(size), forward_(size, 0, 0.5), inverse_(size, 0.5, 0) {}

  [[nodiscard]] std::vector<Lanes> make_scratch() const {
    return std::vector<Lanes>(inverse_.scratch_size());
  }

  /// The lowest `count` coefficients, in whole Lanes. `cosines` may be `samples`, and `sines` null.
  void forward(const float* samples, float* cosines, float* sines, Index count,
               std::vector<Lanes>& scratch) const {
    forward_.run(samples, cosines, sines, count, scratch.data());
    cosines[0] *= root_half;
  }

  /// Replaces DCT coefficients by their samples.
  void inverse(float* values, std::vector<Lanes>& scratch) const {
    values[0] *= root_half;
    inverse_.run(values, values, nullptr, size_, scratch.data());
  }

  /// Applies the transpose of the sine transform, in place.
  void transposed_sines(float* values, std::vector<Lanes>& scratch) const {
    inverse_.run(values, nullptr, values, size_, scratch.data());
  }

 private:
  static constexpr float root_half = std::numbers::sqrt2_v<float> / 2;

  Index size_;
  CosineSums forward_;
  CosineSums inverse_;
};

}  // namespace clarica::detail
