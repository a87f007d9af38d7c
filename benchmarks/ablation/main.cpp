// Changes one part of the default enhancer at a time.
//
//     clarica_ablation CLEAN NOISY OUT
//
// Each variant's audio goes to a folder under OUT. Its name, STOI and SI-SDR go to standard output.

#include <clarica/clarica.hpp>
#include <clarica/evaluation.hpp>
#include <exception>
#include <filesystem>
#include <iostream>
#include <span>

#include "files/audio_sample.hpp"
#include "files/audio_writer.hpp"
#include "files/listing.hpp"

namespace clarica::ablation {
namespace {

namespace fs = std::filesystem;

template <class E>
Entrant variant(Covariance covariance = Covariance::automatic) {
  return
      [=](int rate) { return Denoiser::from(E({.sample_rate = rate, .covariance = covariance})); };
}

Comparison variants() {
  LearnedBasis cosines = built_in_model().basis();
  cosines.demixing = cosines.mixing = SubbandBasis::untrained(cosines.sample_rate).demixing;
  const Model dct(cosines, built_in_model().network());

  Comparison comparison;
  comparison.add("default", variant<Enhancer<>>())
      .add("tracked scales", variant<LightEnhancer>())
      .add("fixed scales", variant<Enhancer<Ggm, ApproximateMap, FastIca, FixedScales>>())
      .add<Enhancer<>>("DCT", dct)
      .add<LightEnhancer>("DCT, tracked scales", dct)
      .add("full covariance", variant<Enhancer<>>(Covariance::full))
      .add("full covariance, tracked scales", variant<LightEnhancer>(Covariance::full))
      .add("ML shrinkage", variant<Enhancer<Ggm, MlShrinkage>>())
      .add("iterative thresholding", variant<Enhancer<Ggm, IterativeThresholding>>())
      .add("Laplacian", variant<Enhancer<Laplacian>>());
  return comparison;
}

cli::Audio read(const fs::path& path) {
  cli::AudioReader reader(path);
  return cli::read_sample(reader, 1U << 26U, 1U << 26U);
}

void run(const fs::path& clean, const fs::path& noisy, const fs::path& out) {
  Comparison comparison = variants();
  for (const fs::path& path : cli::list_audio_files(noisy)) {
    const cli::Audio input = read(path);
    const auto save = [&](const PairResult& result, std::span<const float> enhanced) {
      if (!result.scores) throw std::runtime_error(path.string() + ": " + result.failure);
      fs::create_directories(out / result.name);
      const auto source = cli::open_source(path);
      cli::AudioWriter writer(out / result.name / path.filename(), *source,
                              cli::OutputRules(false));
      std::vector<float> samples(enhanced.begin(), enhanced.end());
      writer.write({.samples = samples});
      writer.finish();
      writer.commit();
    };
    comparison.score_pair(read(clean / path.filename()).samples, input.samples, input.sample_rate,
                          save);
  }
  for (const Standing& row : comparison.ranking()) {
    std::cout << row.name << '\t' << row.mean.stoi.value_or(0) << '\t' << row.mean.si_sdr << '\n';
  }
}

}  // namespace
}  // namespace clarica::ablation

int main(int argc, char** argv) {
  try {
    if (argc != 4) throw std::invalid_argument("usage: clarica_ablation CLEAN NOISY OUT");
    clarica::ablation::run(argv[1], argv[2], argv[3]);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
