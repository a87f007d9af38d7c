// Ranks an estimator of your own among the presets.

#include <clarica/clarica.hpp>
#include <clarica/evaluation.hpp>
#include <print>

#include "clip.hpp"
#include "posterior_mean.hpp"

int main() {
  const Clip clip = Clip::load();
  clarica::Comparison comparison;
  comparison.add<clarica::Enhancer<>>("default");
  comparison.add<clarica::LightEnhancer>("light");
  comparison.add<clarica::Enhancer<clarica::Ggm, PosteriorMean>>("posterior mean");
  comparison.score_pair(clip.clean, clip.noisy, clip.sample_rate);  // Once for each recording.

  const std::vector<clarica::Standing> ranking = comparison.ranking();
  for (const clarica::Standing& row : ranking) {
    std::println("{:15} SI-SDR {:5.1f} dB   STOI {:.3f}", row.name, row.mean.si_sdr,
                 row.mean.stoi.value_or(0));
  }
  return ranking.back().name == clarica::Comparison::unprocessed ? 0 : 1;
}
