#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "clarica/basis/concept.hpp"
#include "clarica/basis_training/frames.hpp"
#include "clarica/basis_training/matching.hpp"
#include "clarica/basis_training/options.hpp"
#include "clarica/core/white.hpp"
#include "clarica/prior/fit.hpp"
#include "clarica/trainer/concept.hpp"
#include "clarica/trainer/whitening.hpp"

namespace clarica::detail {

/// The first `rows` coefficients of each training frame, in columns, with white noise of rms
/// `dither` added to the samples.
template <BasisPolicy Basis>
Eigen::MatrixXf analyse_frames(Basis& basis, const TrainingFrames& frames, Index rows,
                               float dither = 0) {
  const Index size = basis.layout().size;
  std::vector<float> y(size);
  std::vector<float> energy(size);
  Eigen::MatrixXf coefficients(rows, frames.count());
  std::vector<float> x(size);
  Random random(1);
  frames.for_each([&](Index index, ConstValues samples) {
    for (Index n = 0; n < size; ++n)
      x[n] = samples[n] + (dither > 0 ? dither * random.normal() : 0);
    basis.analyse(ConstValues(x.data(), size), Values(y.data(), size), Values(energy.data(), size));
    std::copy_n(y.begin(), rows, &coefficients(0, index));
  });
  return coefficients;
}

/// Reorders the rows of W by the centre of each row's energy.
template <class Matrix>
Matrix sorted_by_centre(const Matrix& w) {
  const auto last = static_cast<double>(w.cols() - 1);
  const Eigen::VectorXd centres = w.cwiseAbs2() * Eigen::VectorXd::LinSpaced(w.cols(), 0, last);
  std::vector<Index> order(w.rows());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](Index a, Index b) { return centres[a] < centres[b]; });
  return w(order, Eigen::seq(0, w.cols() - 1));
}

/// Follows each block of `learned`, which gave `vectors`, by the one that the trainer finds.
template <TrainerPolicy Trainer, class Samples>
TrainingReport learn_blocks(const Trainer& trainer, const Samples& vectors, BasisTraining how,
                            const TrainingOptions& options, LearnedBasis& learned) {
  using Matrix = Whitened<Samples>::Matrix;
  const Index size = learned.demixing.rows();
  const Index blocks = vectors.rows() / size;
  TrainingReport total{.converged = true};
  for (Index block = 0; block < blocks && !total.cancelled; ++block) {
    Samples samples = vectors.middleRows(block * size, size);
    if (how.normalise) {
      // Loudness is common to all of a block, and would hide its structure from the trainer.
      const Eigen::RowVectorXf norms = samples.colwise().norm();
      samples.array().rowwise() /= norms.array() + (0.1F * norms.mean() + 1e-20F);
    }
    const Demixing found = trainer.demix(samples, [&](const TrainingReport& report) {
      return !options.on_progress || options.on_progress({block, blocks, report});
    });
    const Matrix start = learned.demixing.middleCols(block * size, size).template cast<double>();
    Matrix w = found.matrix * start;
    if (how.orthogonalise) w = nearest_orthogonal(w);
    if (how.sort) w = sorted_by_centre(w);
    const Matrix inverse = how.orthogonalise ? Matrix(w.transpose()) : Matrix(w.inverse());
    learned.demixing.middleCols(block * size, size) = w.template cast<float>();
    learned.mixing.middleCols(block * size, size) = inverse.template cast<float>();
    total = {total.converged && found.report.converged && !found.report.cancelled,
             found.report.cancelled, std::max(total.iterations, found.report.iterations),
             total.objective + found.report.objective};
  }
  return total;
}

/// Takes the variance of the training signal's white noise off each component's.
template <BasisPolicy Basis>
void remove_noise(Basis& basis, const TrainingFrames& frames,
                  std::vector<ComponentStatistics>& statistics) {
  const Index size = basis.layout().size;
  std::vector<float> powers(frames.count());
  frames.for_each([&](Index i, ConstValues x) { powers[i] = high_band_power(x.data(), size); });
  const float median = quantile(powers, 0.5);
  std::vector<float> energy(size);
  const std::vector<float> response = white_response(
      size, [&](ConstValues x, Values y) { basis.analyse(x, y, Values(energy.data(), size)); });
  for (std::size_t i = 0; i < statistics.size(); ++i) {
    ComponentStatistics& component = statistics[i];
    const float noise_share = median * response[i] / (component.rms * component.rms);
    const float kept = std::sqrt(std::max(1 - noise_share, 0.01F));
    component.rms *= kept;
    component.mean_magnitude *= kept;
  }
}

/// A basis that learns from its input does so for every signal, and past the first iterations it
/// learns only the noise. So the work is held to that of 300 iterations on Kong's 500 frames,
/// and to `limit` iterations.
template <TrainerPolicy Trainer>
Trainer with_bounded_work(Trainer trainer, Index frames, int limit) {
  if constexpr (requires { trainer.max_iterations = 1; }) {
    const auto most = std::min(static_cast<int>(std::max<Index>(300 * 500 / frames, 10)), limit);
    if (trainer.max_iterations > most) trainer.max_iterations = most;
  }
  return trainer;
}

template <BasisPolicy Basis>
Model starting_model(const TrainingOptions& options) {
  return options.model ? *options.model : Basis::default_model(options.sample_rate);
}

template <BasisPolicy Basis>
LearnedBasis untrained_basis(const TrainingOptions& options) {
  if constexpr (requires { Basis::untrained(options.sample_rate, 1); }) {
    return Basis::untrained(
        options.sample_rate,
        options.frame_ms.value_or(starting_model<Basis>(options).basis().frame_ms));
  } else {
    return Basis::untrained(options.sample_rate);
  }
}

/// Learns a basis and its statistics from frames that have no `problem()`.
template <BasisPolicy Basis, TrainerPolicy Trainer, class Samples = Eigen::MatrixXf>
TrainingResult train_model(const Trainer& trainer, const TrainingFrames& frames,
                           const TrainingOptions& options) {
  constexpr BasisTraining how = Basis::training;
  LearnedBasis learned = untrained_basis<Basis>(options);
  const Index rows = learned.demixing.cols();
  // Whitening raises a band that the training speech lacks until any noise there swamps every
  // component. A floor 14 dB down prevents it; an orthogonalised W has no such gain.
  const float dither = how.orthogonalise || options.noisy ? 0 : 0.2F;
  Basis plain(Model(learned), options.sample_rate);
  const TrainingReport report =
      learn_blocks(how.from_input && options.noisy
                       ? with_bounded_work(trainer, frames.count(), how.most_iterations)
                       : trainer,
                   analyse_frames(plain, frames, rows, dither), how, options, learned);

  const Model known = starting_model<Basis>(options);
  Network network;
  if (options.keep_network && how.orthogonalise && !known.network().empty() &&
      known.basis().frame_ms == learned.frame_ms) {
    require_basis(known, learned.kind, learned.demixing.rows());
    network = known.network();
    draw_toward<typename Whitened<Samples>::Matrix>(known.basis(), learned);
  }

  Basis trained(Model(learned), options.sample_rate);
  const auto coefficients = analyse_frames(trained, frames, rows);
  for (Index i = 0; i < rows; ++i) {
    learned.statistics[i] = fit_component(coefficients.row(i).transpose().array());
  }
  if (options.noisy && how.remove_noise) remove_noise(trained, frames, learned.statistics);
  learned.includes_noise = options.noisy && !how.remove_noise;
  return {Model(std::move(learned), std::move(network)), report};
}

}  // namespace clarica::detail
