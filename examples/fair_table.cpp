// From two folders and policies of your own to a like-for-like table with intervals.
//
//     fair_table CLEAN NOISY > table.md     The folders hold mono files under the same names.

#include <clarica/clarica.hpp>
#include <clarica/evaluation.hpp>
#include <filesystem>
#include <iostream>
#include <numeric>
#include <set>
#include <sndfile.hh>

#include "posterior_mean.hpp"
#include "student_t.hpp"

namespace fs = std::filesystem;

clarica::Pair read_pair(const fs::path& clean, const fs::path& noisy) {
  clarica::Pair pair;
  for (const auto& [path, samples] : {std::pair(clean, &pair.clean), {noisy, &pair.noisy}}) {
    SndfileHandle file(path.string());
    if (file.channels() != 1 || (pair.sample_rate != 0 && file.samplerate() != pair.sample_rate)) {
      throw std::runtime_error(path.string() + " is not mono audio at its partner's rate");
    }
    pair.sample_rate = file.samplerate();
    samples->resize(file.frames());
    samples->resize(file.read(samples->data(), file.frames()));
  }
  return pair;
}

/// A measure of your own: how much the level changed, in decibels.
double level_change(std::span<const float> clean, std::span<const float> estimate, int /*rate*/) {
  const auto energy = [](auto x) { return std::inner_product(x.begin(), x.end(), x.begin(), 0.0); };
  return 10 * std::log10(energy(estimate) / energy(clean));
}

template <class Prior>
void enter(clarica::Comparison& comparison, const std::string& prior) {
  using clarica::fair_entrant;
  comparison.add(prior + " + approximate-map", fair_entrant<Prior, clarica::ApproximateMap>());
  comparison.add(prior + " + ml-shrinkage", fair_entrant<Prior, clarica::MlShrinkage>());
  comparison.add(prior + " + iterative-thresholding",
                 fair_entrant<Prior, clarica::IterativeThresholding>());
  comparison.add(prior + " + posterior-mean", fair_entrant<Prior, PosteriorMean>());
}

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: fair_table CLEAN NOISY");
  std::set<fs::path> names;  // From both folders, so that a file without a partner is reported.
  for (const char* folder : {argv[1], argv[2]}) {
    for (const auto& file : fs::directory_iterator(folder)) names.insert(file.path().filename());
  }
  std::vector<clarica::PairPlan> plans;
  plans.reserve(names.size());
  for (const fs::path& name : names) {
    plans.push_back(
        {.file = name.string(), .read = [=] { return read_pair(argv[1] / name, argv[2] / name); }});
  }

  clarica::Comparison comparison;
  enter<clarica::Ggm>(comparison, "ggm");
  enter<clarica::Laplacian>(comparison, "laplacian");
  enter<StudentT>(comparison, "student-t");
  comparison.add_measure("level", level_change);
  comparison.score_all(plans);  // On every core.
  const clarica::Results results = comparison.results("weighted_sdr", "ggm + approximate-map");
  std::cout << clarica::markdown_report(results);  // Or csv_report, json_report or text_report.

  for (const std::string& failure : results.failures) std::cerr << failure << '\n';
  return results.failures.empty() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
