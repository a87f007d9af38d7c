#include <clarica/clarica.hpp>

#include "sandbox.hpp"

namespace clarica::cli_test {
namespace {

constexpr int float_wav = SF_FORMAT_WAV | SF_FORMAT_FLOAT;

std::vector<float> denoised(const Sandbox& sandbox, const std::string& options) {
  sandbox.succeeds("clarica denoise --force in.wav out.wav " + options);
  return load("out.wav").samples;
}

}  // namespace

TEST_CASE_FIXTURE(Sandbox, "the command's words name the library's enhancers") {
  const std::vector<float> noisy = noisy_speech(2400);
  save("in.wav", {noisy, float_wav});
  save("noise.wav", {hiss(4000, 0.03F, 2), float_wav});
  const auto check = [&](auto enhancer, const std::string& options) {
    CAPTURE(options);
    CHECK(snr_between(enhancer.enhance(noisy), denoised(*this, options)) > 70);
  };
  const Options options{.sample_rate = 16000};
  check(Enhancer<>(options), "");
  check(LightEnhancer({.sample_rate = 16000, .max_attenuation_db = 6}),
        "--preset light --max-attenuation 6");
  check(Hong2004(options), "--preset hong2004");
  using Mixed = Enhancer<Laplacian, IterativeThresholding, FastIca, TrackedScales, GivenNoise>;
  check(Mixed(options, {.noise = {.sample = hiss(4000, 0.03F, 2)}}),
        "--preset light --prior laplacian --estimator iterative-thresholding "
        "--noise-sample noise.wav");

  const Model model = KongBasis::default_model(16000);
  save_model(model, "cosine.model");
  Kong2004 kong(model, options);
  std::vector<float> expected = noisy;
  expected.resize(noisy.size() + kong.latency());
  kong.process(expected, expected);
  expected.erase(expected.begin(), expected.end() - std::ssize(noisy));
  CHECK(snr_between(expected, denoised(*this, "--preset kong2004 --model cosine.model")) > 70);
  CHECK(snr_between(expected, denoised(*this, "--preset kong2004")) < 40);  // This one is fitted.
}

TEST_CASE_FIXTURE(Sandbox, "every preset removes noise with every prior and estimator") {
  const std::vector<float> clean = speech();
  std::vector<float> noisy = hiss(clean.size(), 0.1F);
  for (std::size_t i = 0; i < clean.size(); ++i) noisy[i] += clean[i];
  save("in.wav", {noisy, float_wav});
  for (const std::string preset : {"default", "studio", "light", "hong2004", "kong2004"}) {
    for (const char* prior : {"laplacian", "ggm"}) {
      for (const char* estimator : {"approximate-map", "iterative-thresholding", "ml-shrinkage"}) {
        const std::string options =
            "--preset " + preset + " --prior " + prior + " --estimator " + estimator;
        CAPTURE(options);
        CHECK(snr_between(clean, denoised(*this, options)) > snr_between(clean, noisy) + 0.3);
      }
    }
  }
}

TEST_CASE_FIXTURE(Sandbox, "a voice in two channels links them, unless they are independent") {
  const std::vector<float> voice = noisy_speech();
  std::vector<float> stereo = hiss(2 * voice.size(), 0.2F);
  std::vector<float> noisier(voice.size());
  for (std::size_t i = 0; i < voice.size(); ++i) {
    noisier[i] = stereo[2 * i] += voice[i];
    stereo[2 * i + 1] = voice[i];
  }
  save("in.wav", {noisier, float_wav});
  const std::vector<float> alone = denoised(*this, "");
  save("in.wav", {stereo, float_wav, 16000, 2});
  const auto left = [&](const std::string& options) {
    std::vector<float> samples = denoised(*this, options);
    for (std::size_t i = 0; i < voice.size(); ++i) samples[i] = samples[2 * i];
    samples.resize(voice.size());
    return samples;
  };
  CHECK(snr_between(alone, left("--independent-channels")) > 70);
  CHECK(snr_between(alone, left("")) < 30);
}

TEST_CASE_FIXTURE(Sandbox, "bad options, models and noise samples are refused") {
  save("in.wav", {hiss(4000), float_wav, 48000});
  save("slow.wav", {hiss(4000)});
  save("silent.wav", {std::vector<float>(4000), float_wav, 48000});
  save_model(built_in_dense_model(), "dense.model");
  save_bytes("cut.model", load_bytes("dense.model").substr(0, 500));
  const std::string command = "clarica denoise in.wav out.wav ";
  refuses(command + "--preset loud", "hong2004", 2);
  refuses(command + "--max-attenuation 121", "from 0 to 120", 2);
  refuses(command + "--max-attenuation nan", "from 0 to 120", 2);
  refuses(command + "--model ''", "the name is empty", 2);
  refuses(command + "--plot a.jpg", "must end in .png", 2);
  refuses(command + "--preset hong2004", "in.wav: mismatched model");
  refuses(command + "--model dense.model", "dense.model: mismatched model");
  refuses(command + "--model cut.model", "cut.model: truncated");
  refuses(command + "--noise-sample slow.wav", "48000 Hz, but that of the noise sample is 16000");
  refuses(command + "--noise-sample silent.wav", "silent.wav: the given noise is silent");
  refuses("clarica", "Examples:", 2);
}

TEST_CASE_FIXTURE(Sandbox, "it gives its version, and help with examples") {
  CHECK(succeeds("clarica --version") == "clarica " + std::string(library_version) + "\n");
  CHECK(succeeds("clarica denoise --help").contains("  clarica denoise noisy.wav"));
  CHECK(succeeds("clarica compare --help").contains("  clarica compare --clean"));
}

}  // namespace clarica::cli_test
