#include "compare/page.hpp"

#include <algorithm>
#include <clarica/evaluation/tables.hpp>
#include <clarica/version.hpp>
#include <cmath>

#include "compare/chart.hpp"
#include "compare/markup.hpp"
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
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline';
               img-src data:; media-src data:">
<title>clarica compare</title>
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #1c1c22; background: white;
       max-width: 1400px; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }
.wide { overflow-x: auto }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { padding: .3em .6em; text-align: right; white-space: nowrap; border-bottom: 1px solid #ddd }
.name { text-align: left }
.note { color: #555; margin: .4em 0 }
img, svg { width: 100% }
section { display: flex; flex-direction: column; margin-bottom: 2em }
figure { margin: .5em 0 0 }
select, button { font: inherit; margin-right: .6em; max-width: 100% }
[aria-pressed=true] { font-weight: bold; outline: 2px solid #0b62b8 }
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

constexpr const char* example_controls = R"(<div>
<select aria-label="System A"></select><button>Play A</button>
<select aria-label="System B"></select><button>Play B</button>
</div>
)";

/// A switch keeps the place in the clip, so that the same moment can be heard in both.
constexpr const char* page_end = R"(<script>
let playing = null;
for (const section of document.querySelectorAll("section")) {
  const clips = [...section.querySelectorAll("figure")];
  const choices = [...section.querySelectorAll("select")];
  const buttons = [...section.querySelectorAll("button")];
  const show = () => clips.forEach((clip, index) => {
    const side = choices.findIndex(choice => choice.selectedIndex === index);
    clip.hidden = side < 0;
    clip.style.order = side + 1;
  });
  const play = side => {
    const audio = clips[choices[side].selectedIndex].querySelector("audio");
    const before = playing;
    before?.audio.pause();
    before?.button.setAttribute("aria-pressed", false);
    playing = null;
    if (before?.audio === audio && before.button === buttons[side]) return;
    audio.currentTime = before?.section === section ? before.audio.currentTime : 0;
    audio.play();
    buttons[side].setAttribute("aria-pressed", true);
    playing = {section, audio, button: buttons[side]};
  };
  choices.forEach((choice, side) => {
    for (const clip of clips) choice.add(new Option(clip.querySelector("figcaption").textContent));
    choice.selectedIndex = clips.findIndex(clip => (clip.dataset.input === "yes") === (side === 0));
    choice.onchange = () => {
      show();
      if (playing?.button === buttons[side]) play(side);
    };
    buttons[side].onclick = () => play(side);
  });
  show();
}
</script>
</html>
)";

std::string data_url(const std::string& type, const std::string& bytes) {
  return "data:" + type + ";base64," + base64(bytes);
}

/// All clips get one gain, so that their levels compare. A mixture may pass full scale.
std::string example_section(const Example& example) {
  float peak = 1;
  std::vector<Spectrogram> spectrograms;
  std::size_t input = 0;
  for (const Example::Clip& clip : example.clips) {
    for (const float sample : clip.samples) peak = std::max(peak, std::abs(sample));
    if (clip.is_input) input = spectrograms.size();
    spectrograms.emplace_back(example.sample_rate, 1).add(clip.samples);
  }
  std::string clips;
  for (std::size_t i = 0; i < example.clips.size(); ++i) {
    const Example::Clip& clip = example.clips[i];
    const std::string image = draw_alone(spectrograms[i], spectrograms[input]);
    clips += element(
        "figure", {{"hidden", ""}, {"data-input", clip.is_input ? "yes" : "no"}},
        text_element("figcaption", clip.system) +
            open_tag("img", {{"alt", "Spectrogram: " + clip.system},
                             {"src", data_url("image/jpeg", image)}}) +
            element("audio",
                    {{"loop", ""},
                     {"src", data_url("audio/wav",
                                      mono_wav(clip.samples, example.sample_rate, 1 / peak))}},
                    ""));
  }
  return element("section", {}, text_element("h3", example.label) + example_controls + clips);
}

std::string table_section(const detail::Table& table) {
  std::string rows;
  for (const std::vector<std::string>& row : table.rows) {
    std::string cells;
    for (std::size_t i = 0; i < row.size(); ++i) {
      cells += text_element(rows.empty() ? "th" : "td", row[i],
                            {{"class", i == table.name_column ? "name" : "number"}});
    }
    rows += element("tr", {}, cells);
  }
  return text_element("h2", table.title) +
         element("div", {{"class", "wide"}}, element("table", {}, rows));
}

}  // namespace

std::string html_report(const Results& results, const std::vector<Example>& examples,
                        const std::string& command) {
  std::string page = page_head + element("p", {{"class", "note"}},
                                         "Version " + std::string(library_version) + ": " +
                                             text_element("code", command));
  const std::vector<detail::Table> tables = detail::tables_of(results);
  page += table_section(tables[0]);
  for (const auto& notes : {detail::notes_of(results), results.failures}) {
    for (const std::string& note : notes) page += text_element("p", note, {{"class", "note"}});
  }
  for (const detail::Table& table : std::span(tables).subspan(1)) page += table_section(table);
  const auto is_other_snr = [&](const ScoredPair& pair) {
    return pair.snr_group() != results.pairs[0].snr_group();
  };
  if (std::ranges::any_of(results.pairs, is_other_snr))
    page += text_element("h2", "Gain against input SNR") + gain_chart(results);
  page += text_element("h2", "Examples");
  for (const Example& example : examples) page += example_section(example);
  return page + page_end;
}

}  // namespace clarica::cli
