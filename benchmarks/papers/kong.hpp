#pragma once

#include <algorithm>
#include <array>
#include <clarica/clarica.hpp>
#include <clarica/evaluation.hpp>
#include <clarica/trainer/no_ica.hpp>
#include <cmath>
#include <stdexcept>
#include <string>
#include <vector>

#include "baselines.hpp"
#include "recordings.hpp"
#include "table.hpp"

namespace papers {

/// Section 4 of Kong et al.: 20,000 samples at 8 kHz in white noise, at the input SNRs of the
/// paper's Tables 1 and 2. Each figure is the mean of four sentences with two noises each.
class KongExperiment {
 public:
  explicit KongExperiment(const Recordings& data) {
    run(data, "M", male_,
        {{{4.8004, -1.7077, -2.7722, -0.6592, 8.0815},
          {0.4854, -2.8087, -3.4863, -1.0537, 6.0971},
          {-5.0242, -4.8481, -4.8504, -1.8335, 3.4017},
          {-12.6541, -8.9528, -7.7528, -3.6795, -0.2596}}});
    run(data, "F", female_,
        {{{2.6087, -0.0310, -4.4573, -0.8806, 6.5623},
          {-1.6538, -1.7842, -5.1106, -1.3522, 5.8288},
          {-7.0775, -4.6386, -6.3778, -2.2646, 4.7150},
          {-14.5406, -9.6556, -9.2051, -4.3425, 0.7533}}});
  }

  void print() const {
    male_.print();
    female_.print();
  }

 private:
  static constexpr int rate = 8000;
  static constexpr std::ptrdiff_t length = 20000;
  static constexpr clarica::Options options{
      .sample_rate = rate, .max_attenuation_db = clarica::unlimited_attenuation_db};

  /// Kong2004 without its DCT start.
  using FromIdentity =
      clarica::Enhancer<clarica::Ggm, clarica::MlShrinkage, clarica::NaturalGradientGgm,
                        clarica::FixedScales, clarica::WhiteNoise,
                        clarica::DenseBasis<clarica::DenseFormat{
                            .size = 40,
                            .hop = 10,
                            .window = clarica::FrameWindow::rectangular,
                            .training = {.orthogonalise = true, .from_input = true}}>>;

  using WithoutIca =
      clarica::Enhancer<clarica::Ggm, clarica::MlShrinkage, clarica::detail::NoIca,
                        clarica::FixedScales, clarica::WhiteNoise, clarica::KongBasis>;

  template <class Estimator>
  using Tracked = clarica::Enhancer<clarica::Ggm, Estimator, clarica::FastIca,
                                    clarica::TrackedScales, clarica::WhiteNoise>;

  /// A row of the paper's tables: SNRs in decibels.
  struct Published {
    double input;
    double median3;
    double median5;
    double wavelet;
    double ica;
  };

  /// From 0.1 s before the speech starts, so that an opening pause does not fill the excerpt.
  static Signal excerpt(const Signal& sentence, const std::string& name) {
    if (std::ssize(sentence) < length) throw std::runtime_error(name + " is shorter than 2.5 s");
    float peak = 0;
    for (const float x : sentence) peak = std::max(peak, std::abs(x));
    const auto onset =
        std::ranges::find_if(sentence, [&](float x) { return std::abs(x) >= peak / 10; });
    const auto first =
        sentence.begin() + std::clamp<std::ptrdiff_t>(onset - sentence.begin() - rate / 10, 0,
                                                      std::ssize(sentence) - length);
    return {first, first + length};
  }

  void run(const Recordings& data, const std::string& sex, Table& table,
           const std::array<Published, 4>& rows) {
    for (const char* const sentence : {"1-1", "1-2", "2-1", "2-2"}) {
      const Signal clean = excerpt(data.speech(sex + sentence, rate), sex + sentence);
      for (int repeat = 0; repeat < 2; ++repeat) {
        Signal noise(length);
        for (float& x : noise) x = random_.normal();
        for (const Published& row : rows) measure(clean, noise, row, table);
      }
    }
  }

  static void measure(const Signal& clean, const Signal& noise, const Published& paper,
                      Table& table) {
    const Signal noisy = clarica::mix_at_snr(clean, noise, paper.input);
    const std::string column =
        clarica::detail::to_text(std::round(paper.input * 100) / 100) + " dB";
    const auto add = [&](const std::string& method, const Signal& estimate) {
      table.add(method, column, clarica::snr(clean, estimate));
    };
    table.add("Median of 3, published", column, paper.median3);
    add("Median of 3", median_filter(noisy, 3));
    table.add("Median of 5, published", column, paper.median5);
    add("Median of 5", median_filter(noisy, 5));
    table.add("Wavelet, published", column, paper.wavelet);
    add("Wavelet", wavelet_filter(noisy));
    table.add("Kong, published", column, paper.ica);
    add("LiteralKong2004", clarica::LiteralKong2004(options).enhance(noisy));
    add("Kong2004 from the identity", FromIdentity(options).enhance(noisy));
    add("Kong2004 without ICA", WithoutIca(options).enhance(noisy));
    add("Kong2004", clarica::Kong2004(options).enhance(noisy));
    add("Tracked", Tracked<clarica::ApproximateMap>(options).enhance(noisy));
    add("Tracked for SNR",
        Tracked<clarica::MlShrinkage>(options, {.scales = {.overestimate = 0.9F}}).enhance(noisy));
  }

  clarica::detail::Random random_{1};
  Table male_{"Kong: output SNR, male (dB)"};
  Table female_{"Kong: output SNR, female (dB)"};
};

}  // namespace papers
