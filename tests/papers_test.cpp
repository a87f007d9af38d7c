#include <doctest/doctest.h>

#include <clarica/clarica.hpp>
#include <clarica/evaluation/mix.hpp>
#include <clarica/evaluation/snr.hpp>

#include "../benchmarks/papers/baselines.hpp"

namespace papers_test {

using namespace clarica;
using doctest::Approx;
using Signal = std::vector<float>;

/// Feeds a noise policy Gaussian frames of 40 samples at 8 kHz, through a basis that doubles them.
template <class Noise>
class NoiseRig {
 public:
  explicit NoiseRig(const kit::SettingsOf<Noise>& settings = {})
      : noise(kit::make_policy<Noise>(setup(), settings)) {}

  /// Plays noise whose neighbouring samples have this correlation. Returns the mean estimate of
  /// its deviation at the end.
  float play(float seconds, float deviation, float correlation = 0) {
    for (int frame = 0; frame < static_cast<int>(layout.frames_in(seconds)); ++frame) {
      for (Index n = 0; n < size; ++n) {
        last_ = correlation * last_ + std::sqrt(1 - correlation * correlation) * random_.normal();
        x_[n] = deviation * last_;
        y_[n] = 2 * x_[n];
        energy_[n] = y_[n] * y_[n] + 1e-10F * deviation * deviation;
      }
      noise.update({{energy_.data(), size},
                    {y_.data(), size, 1, size},
                    {x_.data(), size, 1, size},
                    position_ += size},
                   {variance_.data(), size});
    }
    return std::sqrt(ConstValues(variance_.data(), size).mean()) / 2;
  }

  static constexpr Index size = 40;
  static constexpr Layout layout{8000, size, size, size};
  Noise noise;

 private:
  static Setup setup() {
    return {
        layout, built_in_dense_model(), true, {}, {}, [](ConstValues x, Values y) { y = 2 * x; }};
  }

  detail::Random random_{1};
  Signal x_ = Signal(size);
  Signal y_ = Signal(size);
  Signal energy_ = Signal(kit::padded(size), 1);
  Signal variance_ = Signal(kit::padded(size));
  float last_ = 0;
  std::int64_t position_ = 0;
};

Approx near(double value, double share) { return Approx(value).scale(0).epsilon(share); }

TEST_CASE_TEMPLATE("noise is measured at any level, held through speech, and followed", Noise,
                   GatedNoise, WhiteNoise) {
  for (const float level : {1e-3F, 32768.0F}) {
    NoiseRig<Noise> rig;
    CHECK(rig.play(1, level) == near(level, 0.03));
    CHECK(rig.play(0.7F, 5 * level) == near(level, 0.05));
    CHECK(rig.play(0.5F, level) == near(level, 0.05));
    CHECK(rig.play(3, 10 * level) == near(10 * level, 0.1));
    CHECK(rig.play(3.5F, 13 * level) == near(13 * level, 0.1));
    CHECK(rig.play(0.5F, level) < 3 * level);
    CHECK(rig.play(6, level) == near(level, 0.1));
    rig.noise.reset();
    CHECK(rig.play(0.3F, 7 * level) == near(7 * level, 0.1));
  }
}

TEST_CASE("the voice detector hears a burst at once, and hangs over its end") {
  constexpr Layout layout{16000, 32, 16, 32};  // A frame every millisecond.
  detail::VoiceDetector detector(layout);
  std::vector<Lanes> noise(2, Lanes(1));
  detail::Random random(1);
  const auto voiced = [&](int frames, float power) {
    int count = 0;
    Eigen::ArrayXf energy(32);
    for (int frame = 0; frame < frames; ++frame) {
      for (float& e : energy) e = power * std::pow(random.normal(), 2.0F);
      count += detector.detect({energy.data(), 32}, noise) ? 1 : 0;
    }
    return count;
  };
  CHECK(voiced(2000, 1) == 0);
  CHECK(voiced(200, 4) > 190);
  CHECK(voiced(80, 1) == 80);
  CHECK(voiced(100, 1) < 60);
  CHECK(voiced(500, 1) == 0);
}

TEST_CASE("gated noise follows the caller's decisions, and learns the correlation") {
  NoiseRig<GatedNoise> rig(
      {.is_voice = [](std::int64_t position) { return position <= 8000 || position > 40000; }});
  CHECK(rig.play(1, 1) < 1e-3);
  CHECK(rig.play(4, 3, 0.8F) == near(3, 0.05));
  CHECK(rig.play(4, 0.1F) == near(3, 0.05));
  Eigen::MatrixXf correlation(40, 40);
  rig.noise.correlation(correlation);
  CHECK(correlation.diagonal(1).mean() == near(0.8, 0.03));
  CHECK(correlation.diagonal(2).mean() == near(0.64, 0.05));
}

/// Vowels of 0.25 s with pauses before each, in white noise.
struct Mixture {
  Mixture(int rate, double snr_db) : clean(3 * static_cast<std::size_t>(rate) / 2) {
    detail::Random random(1);
    Signal noise(clean.size());
    for (std::size_t n = 0; n < clean.size(); ++n) {
      const float phase =
          2 * std::numbers::pi_v<float> * static_cast<float>(n) / static_cast<float>(rate);
      for (const float k : {1.0F, 2.0F, 3.0F, 4.0F}) {
        clean[n] += std::max(-std::sin(2 * phase), 0.0F) * std::sin(k * 170 * phase) / k;
      }
      noise[n] = random.normal();
    }
    noisy = mix_at_snr(clean, noise, snr_db);
  }

  Signal clean;
  Signal noisy;
};

template <class AnyEnhancer>
Signal enhance_at(AnyEnhancer& enhancer, Signal x, float level) {
  for (float& sample : x) sample *= level;
  x = enhancer.enhance(x);
  for (float& sample : x) sample /= level;
  return x;
}

TEST_CASE_TEMPLATE("fixed scales remove noise at any level, and after a click or a mute",
                   AnyEnhancer, Hong2004,
                   Enhancer<Laplacian, ApproximateMap, FastIca, FixedScales, GatedNoise>,
                   Enhancer<Laplacian, ApproximateMap, FastIca, FixedScales, WhiteNoise>) {
  const Mixture mixture(16000, 0);
  AnyEnhancer enhancer({.sample_rate = 16000});
  const Signal enhanced = enhancer.enhance(mixture.noisy);
  CHECK(snr(mixture.clean, enhanced) > 6);
  for (const float level : {1e-3F, 32768.0F}) {
    CHECK(snr(enhanced, enhance_at(enhancer, mixture.noisy, level)) > 80);
  }
  Signal clicked = mixture.noisy;
  clicked[15000] = 100;
  CHECK(snr(std::span(enhanced).last(4000),
            std::span<const float>(enhancer.enhance(clicked)).last(4000)) > 15);

  Signal muted = mixture.noisy;
  std::fill(muted.begin() + 8000, muted.begin() + 16000, 0.0F);
  const Signal resumed = enhancer.enhance(muted);
  CHECK(snr(std::span(mixture.clean).last(8000), std::span(resumed).last(8000)) > 6);
}

TEST_CASE("the natural gradient separates sub- and super-Gaussian sources") {
  detail::Random random(1);
  Eigen::MatrixXf sources(4, 8000);
  for (Index t = 0; t < sources.cols(); ++t) {
    const float laplacian = std::log((1 - random.uniform()) / (1 - random.uniform()));
    sources.col(t) << random.uniform(-1, 1), std::sin(random.uniform(0, 6.2832F)), laplacian,
        std::pow(random.normal(), 3.0F);
  }
  Eigen::MatrixXf mixing(4, 4);
  for (float& entry : mixing.reshaped()) entry = random.normal();
  const Eigen::MatrixXf mixed = (mixing * sources).array() + 5;

  const Demixing found = NaturalGradientGgm{}.demix(mixed);
  CHECK(found.report.converged);
  // Each source's share of each output's power: a permutation, if they are separated.
  const Eigen::MatrixXf paths =
      found.matrix.cast<float>() * mixing * sources.rowwise().norm().asDiagonal();
  CHECK(paths.rowwise().normalized().cwiseAbs2().colwise().maxCoeff().minCoeff() > 0.99);
}

TEST_CASE("Kong's fit takes the noise off the scales of an orthogonal basis") {
  const Mixture mixture(8000, 0);
  Kong2004 enhancer({.sample_rate = 8000});
  CHECK(enhancer.fit(mixture.noisy).iterations > 0);
  const LearnedBasis basis = enhancer.model().basis();
  CHECK((basis.demixing * basis.demixing.transpose()).isIdentity(1e-4F));
  float power = 0;
  for (const ComponentStatistics& component : basis.statistics) {
    power += component.rms * component.rms / 40;
  }
  CHECK(power == near(0.5, 0.1));  // At 0 dB, half of the unit power is speech.

  const Signal enhanced = enhancer.enhance(mixture.noisy);
  CHECK(snr(mixture.clean, enhanced) > 7);
  CHECK(snr(enhanced, enhance_at(enhancer, mixture.noisy, 1e-3F)) > 40);

  Signal offset = mixture.noisy;
  for (float& sample : offset) sample += 3;
  CHECK(snr(mixture.clean, enhancer.enhance(offset)) > 6);

  CHECK(enhancer.fit(Signal(8000)).iterations == 0);
  CHECK(enhancer.enhance(Signal(8000)) == Signal(8000));
}

TEST_CASE("the baselines of Kong's tables keep what they should, and remove the rest") {
  CHECK(papers::median_filter({1, 9, 2, 3, -7}, 3) == Signal{1, 2, 3, 2, 0});

  // db3 is orthogonal, and its details vanish on a parabola except where they wrap around.
  Eigen::MatrixXf transform = Eigen::MatrixXf::Zero(16, 16);
  papers::for_each_db3_weight(16,
                              [&](Index n, Index k, float weight) { transform(k, n) = weight; });
  CHECK((transform * transform.transpose()).isIdentity(1e-5F));
  const Eigen::VectorXf parabola = Eigen::VectorXf::LinSpaced(16, 1, 4).cwiseAbs2();
  CHECK((transform * parabola).segment(8, 6).norm() < 1e-4);

  const Mixture mixture(16000, 0);
  CHECK(snr(mixture.clean, papers::wavelet_filter(mixture.noisy)) > 6);
  CHECK(snr(mixture.clean, papers::wavelet_filter(mixture.clean)) > 40);
}

}  // namespace papers_test
