#include <algorithm>
#include <nlohmann/json.hpp>

#include "sandbox.hpp"

namespace clarica::cli_test {
namespace {

nlohmann::json row_of(const nlohmann::json& rows, const std::string& system) {
  for (const nlohmann::json& row : rows) {
    if (row["system"] == system) return row;
  }
  FAIL("there is no row for ", system);
  return {};
}

void save_pair(const std::string& name, int rate = 16000) {
  save("clean/" + name, {speech(16000), SF_FORMAT_WAV | SF_FORMAT_FLOAT, rate});
  save("noisy/" + name, {noisy_speech(16000), SF_FORMAT_WAV | SF_FORMAT_FLOAT, rate});
}

}  // namespace

TEST_CASE_FIXTURE(Sandbox, "compare ranks what denoise would give, under its names") {
  save_pair("sub/a.wav");
  fs::rename("clean/sub/a.wav", "clean/sub/a.WAV");
  const std::string table = succeeds(
      "clarica compare --clean clean --noisy noisy --rank-by snr --json r.json --csv r.csv");
  const nlohmann::json ranking = nlohmann::json::parse(load_bytes("r.json"))["ranking"];
  REQUIRE(ranking.size() == 12);
  for (std::size_t i = 1; i < ranking.size(); ++i) {
    CHECK(ranking[i - 1]["snr"].get<double>() >= ranking[i]["snr"].get<double>());
    CHECK(table.contains(ranking[i]["system"].get<std::string>()));
  }
  CHECK(table.contains("default = ggm + approximate-map"));
  CHECK(table.contains("Not like for like"));
  const auto check = [&](const std::string& system, const std::string& options) {
    succeeds("clarica denoise --force noisy/sub/a.wav out.wav " + options);
    CHECK(row_of(ranking, system)["snr"].get<double>() ==
          doctest::Approx(snr_between(speech(16000), load("out.wav").samples)));
  };
  check("unprocessed", "--max-attenuation 0");
  check("studio", "--preset studio");
  check("kong2004", "--preset kong2004");
  check("laplacian + ml-shrinkage", "--prior laplacian --estimator ml-shrinkage");
  CHECK(std::ranges::count(load_bytes("r.csv"), '\n') == 13);
}

TEST_CASE_FIXTURE(Sandbox, "compare mixes at the chosen SNRs, with noise of any rate") {
  save("clean/a.wav", {speech(8000)});
  save("fan.wav", {hiss(3000), SF_FORMAT_WAV | SF_FORMAT_PCM_16, 44100});
  const nlohmann::json report = nlohmann::json::parse(
      succeeds("clarica compare --clean clean --noise fan.wav --snr -5 10 --json"));
  REQUIRE(report["scores"].size() == 24);
  CHECK(report["scores"][0]["snr"].get<double>() == doctest::Approx(-5));
  CHECK(report["scores"][12]["snr"].get<double>() == doctest::Approx(10));
  CHECK(report["scores"][12]["noise"] == "fan.wav");
}

TEST_CASE_FIXTURE(Sandbox, "a preset that refuses the rate is reported and skipped") {
  save_pair("a.wav", 22050);
  const std::string table = succeeds("clarica compare --clean clean --noisy noisy");
  CHECK(table.contains("hong2004 was skipped on 1 pair: mismatched model"));
  CHECK(table.contains("10  "));
  CHECK_FALSE(table.contains("  hong2004"));
}

TEST_CASE_FIXTURE(Sandbox, "compare carries on past bad pairs, and fails") {
  for (const char* name : {"good.wav", "short.wav", "fast.wav", "silent.wav"}) save_pair(name);
  save("noisy/alone.wav", {hiss(16000)});
  save("clean/lonely.wav", {speech(16000)});
  save_pair("zeros.wav");
  save("noisy/zeros.wav", {std::vector<float>(16000)});
  save("clean/short.wav", {speech(8000)});
  save("clean/fast.wav", {speech(16000), SF_FORMAT_WAV | SF_FORMAT_PCM_16, 48000});
  save("clean/silent.wav", {std::vector<float>(16000)});
  const Outcome outcome = run("clarica compare --clean clean --noisy noisy");
  CHECK(outcome.status == 1);
  CHECK(outcome.out.contains("Means over 1 pair,"));
  for (const char* cause :
       {"alone.wav: no clean file", "short.wav: the noisy signal has 16000 samples",
        "lonely.wav: no noisy file", "zeros.wav: the noisy signal is silent",
        "fast.wav: its rate is 16000", "silent.wav: "}) {
    CHECK_MESSAGE(outcome.err.contains(cause), outcome.err);
  }
}

TEST_CASE_FIXTURE(Sandbox, "file names stay text in every report") {
  save_pair("=1+\"2\",<b>&\xFF.wav");
  succeeds("clarica compare --clean clean --noisy noisy --csv r.csv --json r.json --html r.html");
  CHECK(load_bytes("r.csv").contains("\n\"'=1+\"\"2\"\",<b>&\xFF.wav\","));
  CHECK(nlohmann::json::parse(load_bytes("r.json"))["scores"][0]["file"] ==
        "=1+\"2\",<b>&\uFFFD.wav");
  const std::string page = load_bytes("r.html");
  CHECK(page.contains("=1+&#34;2&#34;,&#60;b&#62;&#38;\uFFFD"));
  CHECK(page.contains("clarica compare --clean clean --noisy noisy --csv r.csv"));
  CHECK_FALSE(page.contains("<b>"));
  CHECK_FALSE(page.contains("://"));
  for (const char* part :
       {"<table", "Play B", "data:image/jpeg;base64,/9j/", "audio/wav;base64,UklGR"}) {
    CHECK_MESSAGE(page.contains(part), part);
  }
}

TEST_CASE_FIXTURE(Sandbox, "delays are taken out of noisy files and of other systems' outputs") {
  save_pair("a.wav");
  const auto snr_of = [&](const std::string& options, const std::string& system) {
    const Outcome outcome = run("clarica compare --clean clean --fair --json " + options);
    CHECK(outcome.err.contains("A delay of 10.00 ms was taken out") == options.contains("late"));
    return row_of(nlohmann::json::parse(outcome.out)["ranking"], system)["snr"].get<double>();
  };
  std::vector<float> late = noisy_speech(16000);
  late.insert(late.begin(), 160, 0);
  save("late/a.flac", {late, SF_FORMAT_FLAC | SF_FORMAT_PCM_24});
  const double expected = snr_of("--noisy noisy", "unprocessed");
  CHECK(snr_of("--noisy late", "unprocessed") == doctest::Approx(expected));
  CHECK(snr_of("--noisy noisy --system other=late", "other") == doctest::Approx(expected));
}

TEST_CASE_FIXTURE(Sandbox, "a fair table says so, and is the same on any number of threads") {
  save("clean/a.wav", {speech(8000)});
  save("noise/fan.wav", {hiss(3000)});
  save("noise/hiss.wav", {hiss(5000, 1, 2)});
  const std::string command = "clarica compare --clean clean --noise noise --snr 0 9 --fair ";
  CHECK(succeeds(command + "--csv --jobs 1") == succeeds(command + "--csv --jobs 3"));
  const std::string tables = succeeds(command + "--markdown --baseline 'ggm + ml-shrinkage'");
  for (const char* part : {"- Like for like", " ± ", "| 9 dB | 2 |", "| hiss.wav | 2 |"})
    CHECK_MESSAGE(tables.contains(part), part);
  refuses(command + "--baseline default", "no row \"default\"");
}

TEST_CASE_FIXTURE(Sandbox, "compare refuses before it starts work") {
  save_pair("a.wav");
  save("other/b.wav", {hiss(100)});
  save_bytes("old.html", "precious");
  const std::string command = "clarica compare --clean clean ";
  refuses(command, "--noisy or --noise", 2);
  refuses(command + "--noisy noisy --snr 5", "--noise", 2);
  refuses(command + "--noisy none", "none: No such file");
  refuses(command + "--noisy other", "other: no file has the name of one in clean");
  refuses(command + "--noisy noisy --csv r.csv --html old.html", "old.html: already exists");
  refuses(command + "--noisy noisy --force --csv noisy/a.wav", "an input is never overwritten");
  refuses(command + "--noisy noisy --force --csv r --json ./r", "is named for two outputs");
}

}  // namespace clarica::cli_test
