#include <doctest/doctest.h>

#include <clarica/core/random.hpp>
#include <clarica/evaluation.hpp>
#include <clarica/options.hpp>
// After clarica's headers, which quiet a false warning in Eigen.
#include <Eigen/Cholesky>
#include <limits>
#include <stdexcept>

namespace evaluation_test {

using namespace clarica;
using doctest::Approx, doctest::Contains;
using Signal = std::vector<float>;
constexpr double turn = 2 * std::numbers::pi;

/// Two seconds of syllables with a gliding pitch and harmonics up to 4 kHz, and a pause.
Signal syllables(int rate) {
  Signal x(2 * static_cast<std::size_t>(rate));
  for (std::size_t n = 0; n < x.size(); ++n) {
    const double t = static_cast<double>(n) / rate;
    if (t > 0.75 && t < 1) continue;
    for (int k = 1; k <= 24; ++k) {
      const double envelope = std::sin(turn * 2 * t) * (1.2 + std::sin(turn * 3 * t + k));
      x[n] += static_cast<float>(envelope * std::sin(turn * k * (150 + 4 * t) * t) / k);
    }
  }
  return x;
}

Signal white(std::size_t size, std::uint64_t seed = 1) {
  detail::Random random(seed);
  Signal x(size);
  for (float& sample : x) sample = random.normal();
  return x;
}

Signal times(Signal x, float gain) {
  for (float& sample : x) sample *= gain;
  return x;
}

TEST_CASE("SNR and SI-SDR match values worked by hand") {
  const Signal clean{3, 4, 0};
  CHECK(snr(clean, Signal{3, 4, 0.5F}) == Approx(20));
  CHECK(snr(clean, Signal(3)) == Approx(0));
  CHECK(si_sdr(clean, Signal{-6, -8, 1}) == Approx(20));
  CHECK(snr(clean, clean) == snr_limit_db);
  CHECK(si_sdr(clean, Signal(3)) == -snr_limit_db);
}

TEST_CASE("segmental SNR limits each segment, and leaves out shared silence") {
  Signal clean;
  Signal estimate;
  // 40, 6.02 and -40 dB, error alone, and silence; then half a segment at 0 dB.
  for (const auto& [x, y] : {std::pair{1.0F, 1.01F}, {1, 0.5F}, {1, 101}, {0, 1}, {0, 0}}) {
    clean.insert(clean.end(), 160, x);
    estimate.insert(estimate.end(), 160, y);
  }
  clean.insert(clean.end(), 80, 1);
  estimate.insert(estimate.end(), 80, 0);
  CHECK(segmental_snr(clean, estimate, 8000) == Approx((20 + 6.0206 - 20 - 20 + 0) / 5));
}

TEST_CASE("the Itakura distance of one frame matches the normal equations") {
  constexpr Index size = 240;
  constexpr Index order = 10;
  const auto gram = [](const Signal& x) -> Eigen::MatrixXd {
    Eigen::MatrixXd shifted = Eigen::MatrixXd::Zero(size + order, order + 1);
    for (Index n = 0; n < size; ++n) {
      const double window = 0.54 - 0.46 * std::cos(turn * (static_cast<double>(n) + 0.5) / size);
      for (Index k = 0; k <= order; ++k) shifted(n + k, k) = window * x[n];
    }
    return shifted.transpose() * shifted;
  };
  const auto filter = [](const Eigen::MatrixXd& r) -> Eigen::VectorXd {
    const Eigen::VectorXd a = r.llt().solve(Eigen::VectorXd::Unit(order + 1, 0));
    return a / a[0];
  };
  Signal clean = white(size);
  for (Index n = 1; n < size; ++n) clean[n] += 0.9F * clean[n - 1];
  const Signal estimate = white(size, 2);
  const Eigen::MatrixXd r = gram(clean);
  const Eigen::VectorXd a = filter(r);
  const Eigen::VectorXd b = filter(gram(estimate));

  CHECK(itakura_distance(clean, estimate, 8000) == Approx(std::log(b.dot(r * b) / a.dot(r * a))));
  CHECK(itakura_distance(clean, Signal(size), 8000) == Approx(std::log(r(0, 0) / a.dot(r * a))));
  CHECK(itakura_distance(clean, times(clean, 0.01F), 8000) == Approx(0));
}

TEST_CASE("STOI matches a separate implementation in NumPy and SciPy") {
  for (const auto& [rate, expected] : {std::pair{8000, 0.5015}, {16000, 0.6082}, {48000, 0.7234}}) {
    CAPTURE(rate);
    const Signal clean = syllables(rate);
    const Signal noisy = mix_at_snr(clean, white(clean.size()), -5);
    CHECK(std::abs(stoi(clean, noisy, rate).value_or(0) - expected) < 1e-3);
  }
}

TEST_CASE("STOI is 1 for a scaled copy, 0 for silence, and empty for too little speech") {
  const Signal clean = syllables(8000);
  CHECK(stoi(clean, times(clean, 1e-3F), 8000).value_or(0) == Approx(1));
  CHECK(stoi(clean, Signal(clean.size()), 8000) == 0);
  Signal burst = white(3000);
  burst.resize(16000);
  CHECK_FALSE(stoi(burst, burst, 8000));
  CHECK_FALSE(score(Signal{1}, Signal{1}, 8000).stoi);
}

TEST_CASE("every measure refuses what it cannot score, and says why") {
  using Measure = void (*)(const Signal&, const Signal&);
  const Signal good{1, 2};
  const Signal broken{1, std::numeric_limits<float>::quiet_NaN()};
  for (const Measure measure : std::initializer_list<Measure>{
           [](const Signal& x, const Signal& y) { std::ignore = snr(x, y); },
           [](const Signal& x, const Signal& y) { std::ignore = si_sdr(x, y); },
           [](const Signal& x, const Signal& y) { std::ignore = segmental_snr(x, y, 8000); },
           [](const Signal& x, const Signal& y) { std::ignore = itakura_distance(x, y, 8000); },
           [](const Signal& x, const Signal& y) { std::ignore = stoi(x, y, 8000); }}) {
    CHECK_THROWS_WITH(measure(good, {1}), Contains("has 2 samples"));
    CHECK_THROWS_WITH(measure({}, {}), Contains("empty"));
    CHECK_THROWS_WITH(measure({0, 0}, good), Contains("silent"));
    CHECK_THROWS_WITH(measure(good, broken), Contains("NaN"));
    CHECK_THROWS_WITH(measure(broken, good), Contains("NaN"));
  }
  CHECK_THROWS_WITH(std::ignore = score(good, good, 0), Contains("8000 to 192000"));
}

TEST_CASE("a mixture has the SNR asked for, and short noise repeats") {
  const Signal speech{2, 2, 2, 2};
  CHECK(snr(Signal{0, 4, 0, 4}, mix_at_snr(speech, Signal{5, -5}, 0, 1)) > 120);
  CHECK(snr(speech, mix_at_snr(speech, white(3), -7.5)) == Approx(-7.5));
  CHECK_THROWS_WITH(std::ignore = mix_at_snr(speech, Signal{0}, 0), "the noise is silent");
  CHECK_THROWS_WITH(std::ignore = mix_at_snr(speech, {}, 0), "the noise is empty");
  CHECK_THROWS_WITH(std::ignore = mix_at_snr(Signal{0}, speech, 0), "the speech is silent");
}

/// A user's enhancer, which serves 8 kHz only.
struct Halver {
  explicit Halver(const Options& options) {
    if (options.sample_rate != 8000) throw std::invalid_argument("8 kHz only");
  }
  static Signal enhance(std::span<const float> x) { return times({x.begin(), x.end()}, 0.5F); }
  static std::size_t latency() { return 80; }
};

Entrant constant(const Signal& output) {
  return [output](int) { return Denoiser{[output](std::span<const float>) { return output; }}; };
}

std::string order_of(const std::vector<Standing>& ranking) {
  std::string names;
  for (const Standing& row : ranking) names += row.name + ' ';
  return names;
}

TEST_CASE("a comparison scores each pair, shows its audio, and ranks the means") {
  const Signal clean = white(4000);
  Comparison comparison;
  comparison.add("other", constant(white(4000, 2))).add<Halver>("halver");
  std::vector<Signal> heard;
  const auto results = comparison.score_pair(
      clean, times(clean, 2.2F), 8000,
      [&](const PairResult&, std::span<const float> y) { heard.emplace_back(y.begin(), y.end()); });
  CHECK(heard == std::vector{times(clean, 2.2F), white(4000, 2), times(clean, 1.1F)});
  CHECK(results.at(2).scores.value_or(Scores{}).snr == Approx(20));
  comparison.score_pair(clean, times(clean, 4), 8000);

  const std::vector<Standing> ranking = comparison.ranking(&Scores::snr);
  REQUIRE(order_of(ranking) == "halver other unprocessed ");
  CHECK(ranking[0].mean.snr == Approx((20 + 0) / 2.0));
  CHECK(ranking[0].pairs == 2);
  CHECK(ranking[0].latency_ms == 10);
  CHECK(ranking[0].speed > 0);
  CHECK_FALSE(ranking[2].speed);
  CHECK(comparison.ranking(&Scores::itakura_distance).back().name == "other");
  CHECK(comparison.ranking(&Scores::stoi).back().name == "other");
}

TEST_CASE("an entrant that fails is reported and ranked last, and the rest go on") {
  const Signal clean = white(100);
  Comparison comparison;
  comparison.add("short", constant({1})).add<Halver>("halver");
  CHECK_THROWS_WITH(comparison.add<Halver>("halver"), Contains("two entrants"));
  CHECK_THROWS_WITH(comparison.score_pair(clean, white(99), 8000), Contains("has 99"));
  comparison.score_pair(clean, times(clean, 2), 8000);
  CHECK(comparison.score_pair(clean, times(clean, 2), 16000).at(2).failure == "8 kHz only");
  CHECK_THROWS_WITH(comparison.add<Halver>("late"), Contains("before the first pair"));

  const std::vector<Standing> ranking = comparison.ranking(&Scores::snr);
  REQUIRE(order_of(ranking) == "unprocessed halver short ");
  CHECK(ranking[0].pairs == 2);
  CHECK(ranking[1].failed_pairs == 1);
  CHECK(ranking[1].failure == "8 kHz only");
  CHECK(ranking[2].failed_pairs == 2);
}

TEST_CASE("weighted SDR follows the A curve, and cut frames are counted") {
  const auto tone = [](double hertz) {
    Signal x(48000);
    for (std::size_t n = 0; n < x.size(); ++n)
      x[n] = static_cast<float>(std::sin(turn * hertz * static_cast<double>(n) / 48000));
    return x;
  };
  // The curve's values in IEC 61672, against 1 kHz.
  for (const auto& [hertz, decibels] : {std::pair{31.5, -39.4}, {100, -19.1}, {2500, 1.3}}) {
    CHECK(std::abs(weighted_sdr(tone(1000), mix_at_snr(tone(1000), tone(hertz), 0), 48000) +
                   decibels) < 0.4);
  }
  Signal gapped = tone(1000);
  std::fill_n(gapped.begin() + 960, 5 * 960, 0.0F);
  CHECK(percent_cut(tone(1000), gapped, 48000) == Approx(10));
}

TEST_CASE("a delay is found under heavy noise and hum, and none where there is none") {
  const Signal clean = syllables(8000);
  Signal noise = white(clean.size());
  for (std::size_t n = 0; n < noise.size(); ++n)
    noise[n] += static_cast<float>(3 * std::sin(turn * 150 * static_cast<double>(n) / 8000));
  for (const std::ptrdiff_t delay : {0, 1, -80, 3000}) {
    CHECK(find_delay(clean, mix_at_snr(without_delay(clean, -delay, clean.size()), noise, -5),
                     8000) == delay);
  }
  CHECK(find_delay(clean, noise, 8000) == 0);
}

TEST_CASE("intervals match Student's table, and are paired") {
  for (const auto& [count, quantile] :
       {std::pair{2, 12.706}, {4, 3.182}, {10, 2.262}, {100, 1.984}}) {
    std::vector<double> values(count, 4);
    std::fill_n(values.begin(), count / 2, 2.0);
    CHECK(Interval::of(values).value_or(Interval{}).margin * std::sqrt(count - 1) ==
          Approx(quantile).epsilon(0.002));
  }
  Comparison comparison;
  comparison.add<Halver>("hal|ver").add_measure(
      "peak", [](auto, auto y, int) { return 20 * std::log10(std::ranges::max(y)); }, false);
  for (const float level : {1.0F, 30.0F, 900.0F})
    comparison.score_pair(white(4000), times(white(4000), level), 8000);
  const Results results = comparison.results("peak");
  CHECK(results.ranking[0].name == "hal|ver");
  CHECK(markdown_report(results).contains("| 1 | hal\\|ver |"));
  CHECK(markdown_report(results).contains("| -6.021 ± 0.000 |"));
  CHECK(csv_report(results).starts_with(
      "file,noise,input_snr,system,si_sdr,stoi,snr,segmental_snr,itakura_distance,failure,"));
}

TEST_CASE("the mean STOI is over the pairs that have one") {
  MeanScores means;
  for (const Scores& scores : {Scores{.snr = 1, .stoi = 0.5}, {.snr = 2}, {.snr = 6, .stoi = 1}}) {
    means.add(scores);
  }
  CHECK(means.mean().snr == Approx(3));
  CHECK(means.mean().stoi == 0.75);
}

}  // namespace evaluation_test
