#pragma once

#include <array>
#include <clarica/clarica.hpp>
#include <clarica/evaluation.hpp>
#include <functional>
#include <string>
#include <vector>

#include "recordings.hpp"
#include "table.hpp"

namespace papers {

/// Section 3 of Hong et al.: train on one speaker's two sentences, and test on those of two others,
/// in eight noises at six SNRs. Each figure is the mean of the eight cases of the paper's Table 1.
class HongExperiment {
 public:
  explicit HongExperiment(const Recordings& data) {
    add_cases(data, "F1", {"F2-1", "F2-2", "M1-1", "M1-2"});
    add_cases(data, "M1", {"F1-1", "F1-2", "M2-1", "M2-2"});
    for (const char* const name :
         {"car", "street", "vacuum", "cafeteria", "industrial", "radio", "office", "tv"}) {
      const Signal noise = data.noise(name, rate);
      for (const int snr_db : {-5, 0, 5, 10, 15, 20}) {
        for (std::size_t i = 0; i < cases_.size(); ++i) {
          const Signal noisy = clarica::mix_at_snr(cases_[i].clean, noise, snr_db, i * rate / 2);
          measure(cases_[i], noisy, name, snr_db);
        }
      }
    }
  }

  void print() const {
    for (const Table* table :
         {&variants_, &snr_, &segmental_, &itakura_in_, &itakura_out_, &covariance_}) {
      table->print();
    }
  }

 private:
  static constexpr int rate = 16000;
  static constexpr clarica::Options options{.sample_rate = rate};

  using KnownNoise =
      clarica::Enhancer<clarica::Laplacian, clarica::ApproximateMap, clarica::FastIca,
                        clarica::FixedScales, clarica::GivenNoise, clarica::HongBasis>;

  struct Case {
    clarica::Model model;
    Signal clean;
  };

  void add_cases(const Recordings& data, const std::string& speaker,
                 const std::array<const char*, 4>& tests) {
    const std::vector<Signal> sentences{data.speech(speaker + "-1", rate),
                                        data.speech(speaker + "-2", rate)};
    const clarica::Model model = clarica::Hong2004::train(sentences, {.sample_rate = rate}).model;
    for (const char* const test : tests) cases_.push_back({model, data.speech(test, rate)});
  }

  void measure(const Case& test, const Signal& noisy, const std::string& noise, int snr_db) {
    using clarica::Hong2004, clarica::itakura_distance, clarica::segmental_snr;
    const Signal& clean = test.clean;
    const auto gain = [&](const Signal& y) { return clarica::snr(clean, y) - snr_db; };
    const Signal full = Hong2004(test.model, options).enhance(noisy);
    const Signal diagonal =
        Hong2004(test.model, {.sample_rate = rate, .covariance = clarica::Covariance::diagonal})
            .enhance(noisy);

    const std::string column = std::to_string(snr_db) + " dB";
    snr_.add(noise, column, gain(full));
    segmental_.add(noise, column,
                   segmental_snr(clean, full, rate) - segmental_snr(clean, noisy, rate));
    itakura_in_.add(noise, column, itakura_distance(clean, noisy, rate));
    itakura_out_.add(noise, column, itakura_distance(clean, full, rate));
    covariance_.add(noise, column, gain(full) - gain(diagonal));
    if (snr_db != -5) return;

    Signal alone(noisy.size());
    std::ranges::transform(noisy, clean, alone.begin(), std::minus{});
    variants_.add(noise, "Hong2004", gain(full));
    variants_.add(noise, "Diagonal covariance", gain(diagonal));
    variants_.add(
        noise, "True covariance",
        gain(KnownNoise(test.model, options, {.noise = {.sample = alone}}).enhance(noisy)));
    variants_.add(noise, "Built-in model", gain(Hong2004(options).enhance(noisy)));
  }

  std::vector<Case> cases_;
  Table variants_{"Hong: SNR gain at -5 dB input (dB)"};
  Table snr_{"Hong: SNR gain (dB)"};
  Table segmental_{"Hong: segmental SNR gain (dB)"};
  Table itakura_in_{"Hong: Itakura distance before"};
  Table itakura_out_{"Hong: Itakura distance after"};
  Table covariance_{"Hong: full over diagonal covariance (dB)"};
};

}  // namespace papers
