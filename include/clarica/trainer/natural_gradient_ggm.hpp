#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <vector>

#include "clarica/core/error.hpp"
#include "clarica/prior/fit.hpp"
#include "clarica/trainer/concept.hpp"
#include "clarica/trainer/whitening.hpp"

namespace clarica {

/// Maximum-likelihood ICA with a generalised Gaussian for each component (Kong et al. 2004,
/// eqs. 7 to 9). It separates sub- and super-Gaussian sources alike.
///
/// From the identity, on whitened data, it repeats W <- W + rate (I + E[phi(u) u']) W, where u = W
/// z and phi(u) = -q c |u|^(q - 1) sign u, and refits each exponent q as it goes. For q <= 1, phi
/// jumps or has a pole at zero, so |u| is read as sqrt(u^2 + 0.01). A step that lowers the
/// objective, the mean log likelihood, is taken back and halved.
struct NaturalGradientGgm {
  int max_iterations = 300;  ///< For each block. The rate falls over this many.
  double tolerance = 2e-3;   ///< On the rms entry of I + E[phi(u) u'].
  double first_rate = 0.2;   ///< The learning rate at the start.
  double last_rate = 0.05;   ///< The learning rate at `max_iterations`.

  /// See TrainerPolicy.
  template <std::same_as<Eigen::MatrixXf> Samples>
  [[nodiscard]] Demixing demix(const Samples& samples,
                               const IterationCallback& callback = {}) const {
    using Matrix = kit::Whitened<Samples>::Matrix;
    kit::require_stopping_rule(max_iterations, tolerance);
    kit::require_range("first_rate", first_rate, 1e-6, 1);
    kit::require_range("last_rate", last_rate, 1e-6, 1);
    const kit::Whitened whitened(samples);
    const Samples& z = whitened.data;
    Point<Matrix> point{.w = Matrix::Identity(z.rows(), z.rows())};
    std::vector<float> exponents;
    double damping = 1;
    TrainingReport report;
    do {
      if (report.iterations % refit_interval == 0) {
        exponents = fit_exponents(z, point.w);
        point = evaluate(z, point.w, exponents);
      }
      const double rate =
          first_rate + (last_rate - first_rate) * report.iterations / max_iterations;
      const auto next =
          evaluate(z, Matrix(point.w + damping * rate * point.gradient * point.w), exponents);
      // The slack is over rounding error, which must not decide anything.
      if (next.objective > point.objective - 1e-4) {
        point = next;
        damping = std::min(1.1 * damping, 1.0);
      } else {
        damping /= 2;
      }
      report.objective = point.objective;
      report.converged = point.gradient.norm() < tolerance * static_cast<double>(z.rows());
    } while (kit::next_iteration(report, max_iterations, callback));
    return {point.w * whitened.matrix, report};
  }

 private:
  static constexpr int refit_interval = 20;
  static constexpr Index refit_samples = 8192;
  static constexpr float smoothing = 0.01F;

  template <class Matrix>
  struct Point {
    Matrix w;
    Matrix gradient{};  // I + E[phi(u) u']
    double objective = 0;
  };

  template <class Samples, class Matrix>
  static std::vector<float> fit_exponents(const Samples& z, const Matrix& w) {
    const Index step = kit::divide_up(z.cols(), refit_samples);
    const Samples some = z(Eigen::seq(0, z.rows() - 1), Eigen::seq(0, z.cols() - 1, step));
    const Samples u = some.transpose() * Samples(w.transpose().template cast<float>());
    std::vector<float> exponents(u.cols());
    for (Index i = 0; i < u.cols(); ++i) exponents[i] = fit_component(u.col(i).array()).exponent;
    return exponents;
  }

  template <class Samples, class Matrix>
  static Point<Matrix> evaluate(const Samples& z, const Matrix& w,
                                const std::vector<float>& exponents) {
    const auto count = static_cast<double>(z.cols());
    const Samples transposed = w.transpose().template cast<float>();
    Point<Matrix> point{w, Matrix::Identity(w.rows(), w.rows()),
                        std::log(std::abs(w.determinant()))};
    std::vector<float> rates;
    for (const float q : exponents) {
      rates.push_back(static_cast<float>(kit::ggm_rate(q)));
      point.objective += std::log(kit::ggm_peak(q));
    }
    Samples u;
    Samples phi;
    for (Index first = 0; first < z.cols(); first += kit::training_chunk) {
      const Index width = std::min(kit::training_chunk, z.cols() - first);
      u.noalias() = z.middleCols(first, width).transpose() * transposed;
      phi.resizeLike(u);
      for (Index i = 0; i < u.cols(); ++i) {
        const auto square = u.col(i).array().square() + smoothing;
        auto column = phi.col(i).array();
        column = rates[i] * (exponents[i] / 2 * square.log()).min(40.0F).exp();  // The penalty.
        point.objective -= column.sum() / count;
        column *= -exponents[i] * u.col(i).array() / square;
      }
      point.gradient += Samples(phi.transpose() * u).template cast<double>() / count;
    }
    return point;
  }
};

}  // namespace clarica
