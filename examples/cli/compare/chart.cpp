#include "compare/chart.hpp"

#include <algorithm>
#include <clarica/evaluation/tables.hpp>
#include <cmath>
#include <map>

#include "compare/markup.hpp"
#include "plot/ticks.hpp"
#include "text.hpp"

namespace clarica::cli {
namespace {

/// Scores by input SNR.
using Curve = std::map<double, MeanScores>;

/// Takes decibels to a coordinate of the chart.
struct Axis {
  double start;
  double end;
  double low = HUGE_VAL;
  double high = -HUGE_VAL;

  void include(double value) {
    low = std::min(low, value - 1);
    high = std::max(high, value + 1);
  }

  [[nodiscard]] double at(double value) const {
    return std::lerp(start, end, (value - low) / (high - low));
  }
};

std::map<std::size_t, Curve> gain_curves(const Results& results) {
  std::map<std::size_t, Curve> curves;
  for (const ScoredPair& pair : results.pairs) {
    const double before = pair.results[0].scores.value_or(Scores{}).weighted_sdr;
    for (std::size_t entry = 1; entry < pair.results.size(); ++entry) {
      const std::optional<Scores>& scores = pair.results[entry].scores;
      if (scores)
        curves[entry][pair.snr_group()].add({.weighted_sdr = scores->weighted_sdr - before});
    }
  }
  return curves;
}

std::string svg_point(double x, double y) { return fixed(x, 1) + ',' + fixed(y, 1) + ' '; }

std::string svg_label(const std::string& text, double x, double y, const char* anchor) {
  return text_element("text", text,
                      {{"x", fixed(x, 1)}, {"y", fixed(y + 5, 1)}, {"text-anchor", anchor}});
}

std::string svg_grid(const Axis& x, const Axis& y) {
  std::string svg;
  const auto rule = [&](const std::string& points) {
    svg += element("polyline", {{"class", "rule"}, {"points", points}}, "");
  };
  for (const double value : axis_ticks(x.low, x.high, 10)) {
    rule(svg_point(x.at(value), y.start) + svg_point(x.at(value), y.end));
    svg += svg_label(brief(value), x.at(value), y.start + 14, "middle");
  }
  for (const double value : axis_ticks(y.low, y.high, 10)) {
    rule(svg_point(x.start, y.at(value)) + svg_point(x.end, y.at(value)));
    svg += svg_label(brief(value), x.start - 8, y.at(value), "end");
  }
  svg += svg_label("Input SNR (dB)", (x.start + x.end) / 2, y.start + 38, "middle");
  return svg +
         element("g", {{"transform", "rotate(-90)"}},
                 svg_label("Gain in A-weighted SDR (dB)", -(y.start + y.end) / 2, 12, "middle"));
}

/// A line and its entry in the legend. The style sheet colours it by its place in the ranking.
std::string svg_series(const std::string& name, const Curve& curve, int place, const Axis& x,
                       const Axis& y) {
  std::string points;
  std::string marks;
  for (const auto& [input, gains] : curve) {
    const double gain = gains.mean().weighted_sdr;
    points += svg_point(x.at(input), y.at(gain));
    const std::string hint = name + ": " + fixed(gain, 2) + " dB at " + brief(input) +
                             " dB, over " + counted(gains.count(), "pair");
    marks += element("circle",
                     {{"cx", fixed(x.at(input), 1)}, {"cy", fixed(y.at(gain), 1)}, {"r", "3.5"}},
                     text_element("title", hint));
  }
  const double row = y.end + 10 + 22 * place;
  const std::string key = svg_point(x.end + 20, row) + svg_point(x.end + 52, row);
  const std::string style =
      "series colour" + std::to_string(place % 5) + " dash" + std::to_string(place / 5 % 3);
  return element("g", {{"class", style}},
                 element("polyline", {{"points", points}}, "") + marks +
                     element("polyline", {{"points", key}}, "") +
                     svg_label(name, x.end + 60, row, "start"));
}

}  // namespace

std::string gain_chart(const Results& results) {
  const std::map<std::size_t, Curve> curves = gain_curves(results);
  if (curves.empty()) return {};
  Axis x{.start = 60, .end = 620};
  Axis y{.start = 390, .end = 10};
  for (const auto& [name, curve] : curves) {
    for (const auto& [input, gains] : curve) {
      x.include(input);
      y.include(gains.mean().weighted_sdr);
    }
  }
  std::string series;
  int place = 0;
  for (const Standing& standing : detail::distinct_rows(results)) {
    const auto curve = curves.find(standing.entry);
    if (curve != curves.end()) series += svg_series(standing.name, curve->second, place++, x, y);
  }
  return element("svg",
                 {{"viewBox", "0 0 980 " + std::to_string(std::max(440, 22 * place + 20))},
                  {"role", "img"},
                  {"aria-label", "Gain against input SNR"}},
                 svg_grid(x, y) + element("g", {{"class", "all"}}, series));
}

}  // namespace clarica::cli
