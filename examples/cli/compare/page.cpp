#include "compare/page.hpp"

#include <algorithm>
#include <cmath>

#include "compare/chart.hpp"
#include "compare/markup.hpp"
#include "compare/tables.hpp"
#include "files/carried.hpp"
#include "files/chunks.hpp"
#include "plot/picture.hpp"

namespace clarica::cli {
namespace {

constexpr const char* page_head = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; img-src data:; media-src data:">
<title>clarica compare</title>
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #1c1c22; background: white;
       max-width: 980px; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }
.wide { overflow-x: auto }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { padding: .3em .6em; text-align: right; white-space: nowrap; border-bottom: 1px solid #ddd }
th:nth-child(2), td:nth-child(2) { text-align: left }
.note { color: #555; margin: .4em 0 }
img, svg, audio { width: 100% }
.players { display: flex; flex-wrap: wrap; gap: 1em; margin-bottom: 2.5em }
figure { flex: 1 1 260px; margin: 0 }
svg text { font-size: 14px; fill: #1c1c22 }
.rule { stroke: #e2e2e2 }
.series polyline { fill: none; stroke: currentColor; stroke-width: 2 }
.series circle { fill: currentColor }
.all:hover .series:not(:hover) { opacity: .2 }
.colour0 { color: #0b62b8 } .colour1 { color: #d95b00 } .colour2 { color: #00895f }
.colour3 { color: #b0479a } .colour4 { color: #3a3a3a }
.dash1 { stroke-dasharray: 7 4 } .dash2 { stroke-dasharray: 2 3 }
</style>
<h1>clarica compare</h1>
)";

std::string data_url(const std::string& type, const std::string& bytes) {
  return "data:" + type + ";base64," + base64(bytes);
}

std::string player(const std::string& caption, const std::vector<float>& samples, int sample_rate,
                   float gain) {
  return element("figure", {},
                 text_element("figcaption", caption) +
                     element("audio",
                             {{"controls", ""},
                              {"src", data_url("audio/wav", mono_wav(samples, sample_rate, gain))}},
                             ""));
}

std::string example_section(const Example& example) {
  const Pair& pair = example.pair;
  Spectrogram before(pair.sample_rate, 1);
  Spectrogram after = before;
  before.add(pair.noisy);
  after.add(example.enhanced);
  const std::string image = draw_before_and_after(before, after, ImageFormat::jpeg);

  // A mixture may pass full scale. All three get the same gain, so that their levels compare.
  float peak = 1;
  for (const std::vector<float>* signal : {&pair.noisy, &example.enhanced, &pair.clean}) {
    for (const float sample : *signal) peak = std::max(peak, std::abs(sample));
  }
  return text_element("h3", example.label) +
         open_tag("img", {{"alt", "Spectrograms before and after " + example.system},
                          {"src", data_url("image/jpeg", image)}}) +
         element(
             "div", {{"class", "players"}},
             player("Before", pair.noisy, pair.sample_rate, 1 / peak) +
                 player("After " + example.system, example.enhanced, pair.sample_rate, 1 / peak) +
                 player("Clean", pair.clean, pair.sample_rate, 1 / peak));
}

std::string ranking_table(const Results& results) {
  std::string rows;
  for (const std::vector<std::string>& row : ranking_cells(results)) {
    std::string cells;
    for (const std::string& cell : row) cells += text_element(rows.empty() ? "th" : "td", cell);
    rows += element("tr", {}, cells);
  }
  return element("div", {{"class", "wide"}}, element("table", {}, rows));
}

}  // namespace

std::string html_report(const Results& results, const std::vector<Example>& examples) {
  std::string page = page_head + text_element("h2", "Ranking") + ranking_table(results);
  for (const auto& notes : {ranking_notes(results), results.failures}) {
    for (const std::string& note : notes) page += text_element("p", note, {{"class", "note"}});
  }
  page += text_element("h2", "Gain against input SNR") + gain_chart(results);
  if (!examples.empty()) page += text_element("h2", "Examples");
  for (const Example& example : examples) page += example_section(example);
  return page + "</html>\n";
}

}  // namespace clarica::cli
