// Times every estimator, prior, basis and trainer, and prints how they stand against their peers.
//
//     clarica_speed [--speech=FILE] [--noise=FILE] [--frames=FILE] [Google Benchmark's options]

#include <benchmark/benchmark.h>

#include <algorithm>
#include <exception>
#include <iomanip>
#include <iostream>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "material.hpp"

namespace clarica::speed {
namespace {

/// The usual table, then the ratios of the pairs that ran. Of repeated runs, the median counts.
class RatioReporter : public benchmark::ConsoleReporter {
 public:
  RatioReporter() : ConsoleReporter(OO_None) {}

  void ReportRuns(const std::vector<Run>& runs) override {
    ConsoleReporter::ReportRuns(runs);
    for (const Run& run : runs) {
      if (run.run_type == Run::RT_Iteration) {
        times_[run.run_name.function_name].push_back(run.cpu_accumulated_time /
                                                     static_cast<double>(run.iterations));
      }
    }
  }

  void Finalize() override {
    GetOutputStream() << "\n" << std::fixed << std::setprecision(2);
    for (const auto& [name, times] : times_) {
      const std::size_t slash = name.rfind('/', name.rfind('/') - 1);
      if (name.starts_with("stream/") && !name.starts_with("stream/speexdsp/")) {
        print_ratio(name, "stream/speexdsp" + name.substr(slash));
      }
      if (name.starts_with("quiet/"))
        print_ratio(name, "stream/" + name.substr(6, name.rfind('/') - 6) + "/16000/160");
    }
    print_ratio("eq15/clarica", "eq15/llt");
    print_ratio("eq11/clarica", "eq11/plain");
  }

 private:
  double median(const std::string& name) {
    std::vector<double>& times = times_.at(name);
    std::ranges::sort(times);
    return times[times.size() / 2];
  }

  void print_ratio(const std::string& name, const std::string& peer) {
    if (!times_.contains(name) || !times_.contains(peer)) return;
    GetOutputStream() << std::setw(7) << median(peer) / median(name) << " x  " << name
                      << "  against  " << peer << "\n";
  }

  std::map<std::string, std::vector<double>> times_;
};

/// Takes one of our own options out of the arguments.
std::string take_option(std::vector<char*>& arguments, std::string_view prefix) {
  const auto found = std::ranges::find_if(
      arguments, [&](std::string_view text) { return text.starts_with(prefix); });
  if (found == arguments.end()) return {};
  std::string value(*found + prefix.size());
  arguments.erase(found);
  return value;
}

int run(std::vector<char*> arguments) {
  const std::string speech = take_option(arguments, "--speech=");
  const Material material(speech, take_option(arguments, "--noise="));
  register_streaming(material);
  register_interfaces(material);
  register_estimators(material);
  register_training(material, take_option(arguments, "--frames="));
  auto count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return 2;
  RatioReporter reporter;
  return benchmark::RunSpecifiedBenchmarks(&reporter) > 0 ? 0 : 1;
}

}  // namespace
}  // namespace clarica::speed

int main(int argc, char** argv) {
  try {
    return clarica::speed::run({argv, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
