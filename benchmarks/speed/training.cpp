#include <benchmark/benchmark.h>

#include <clarica/clarica.hpp>
#include <cmath>
#include <fstream>
#include <functional>
#include <numbers>
#include <string>

#include "material.hpp"

namespace clarica::speed {
namespace {

/// 38,400 evenly spread frames of 50 samples under a Hamming window.
Eigen::MatrixXf training_frames(const Material& material) {
  const Eigen::ArrayXf turn =
      Eigen::ArrayXf::LinSpaced(51, 0, 2 * std::numbers::pi_v<float>).head(50);
  const Eigen::ArrayXf window = 0.54F - 0.46F * turn.cos();
  Eigen::MatrixXf frames(50, 38400);
  for (Index t = 0; t < frames.cols(); ++t) {
    frames.col(t) =
        window *
        ConstValues(&material.speech[t * (std::ssize(material.speech) - 50) / frames.cols()], 50);
  }
  return frames;
}

void report(benchmark::State& state, const TrainingReport& result) {
  state.counters["ica_iterations"] = result.iterations;
  state.counters["converged"] = result.converged ? 1 : 0;
}

template <class Trainer>
void time_demixing(benchmark::State& state, const Material& material) {
  const Eigen::MatrixXf frames = training_frames(material);
  while (state.KeepRunning()) report(state, Trainer{}.demix(frames).report);
}

template <class Trainer>
void time_training(benchmark::State& state, const Material& material) {
  using E = Enhancer<Ggm, ApproximateMap, Trainer>;
  while (state.KeepRunning())
    report(state, E::train(material.speech, {.sample_rate = 16000}).report);
}

}  // namespace

void register_training(const Material& material, const std::string& frames_file) {
  if (!frames_file.empty()) {
    const Eigen::MatrixXf frames = training_frames(material);
    std::ofstream(frames_file, std::ios::binary)
        .write(reinterpret_cast<const char*>(frames.data()), frames.size() * 4);
  }
  for (const auto& [name, body] :
       {std::pair{"demix/fastica", &time_demixing<FastIca>},
        {"demix/natural-gradient", &time_demixing<NaturalGradientGgm>},
        {"train/fastica", &time_training<FastIca>},
        {"train/natural-gradient", &time_training<NaturalGradientGgm>}}) {
    benchmark::RegisterBenchmark(name, body, std::cref(material))->Unit(benchmark::kMillisecond);
  }
}

}  // namespace clarica::speed
