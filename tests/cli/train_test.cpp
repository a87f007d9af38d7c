#include <algorithm>
#include <clarica/clarica.hpp>
#include <functional>

#include "sandbox.hpp"

namespace clarica::cli_test {

TEST_CASE_FIXTURE(Sandbox, "train writes a model that denoise takes, for either basis") {
  save("speech/a voice.wav", {speech(48000)});
  save("speech/faster.flac", {speech(30000), SF_FORMAT_FLAC | SF_FORMAT_PCM_16, 22050});
  std::vector<float> noisy = hiss(24000, 0.08F);
  std::ranges::transform(noisy, speech(), noisy.begin(), std::plus());
  save("in.wav", {noisy});
  const auto removes_noise = [&](const std::string& options) {
    succeeds("clarica denoise --force in.wav out.wav " + options);
    CHECK(snr_between(speech(), load("out.wav").samples) > snr_between(speech(), noisy) + 2);
  };
  CHECK(run("clarica train speech --output subband.model").err.contains("iterations; objective"));
  removes_noise("--model subband.model");
  succeeds("clarica train speech --trainer none --output plain.model");
  removes_noise("--model plain.model");
  CHECK(load_bytes("plain.model") != load_bytes("subband.model"));
  succeeds("clarica train speech --dense --trainer natural-gradient --output dense.model");
  removes_noise("--model dense.model --preset hong2004");
  refuses("clarica denoise in.wav other.wav --model dense.model", "mismatched model");
}

TEST_CASE_FIXTURE(Sandbox, "train fine-tunes the network into a header, and leaves no checkpoint") {
  save("speech.wav", {speech(48000)});
  save("noise.wav", {hiss(48000)});
  const Outcome outcome =
      run("clarica train speech.wav --noise noise.wav --steps 1 --output my_fan.hpp "
          "--prior laplacian --estimator iterative-thresholding --rooms noise.wav "
          "--voices speech.wav --refine-basis");
  CHECK(outcome.status == 0);
  CHECK(outcome.err.contains("step 1 of 1; validation loss"));
  CHECK(load_bytes("my_fan.hpp").contains("std::uint8_t my_fan[]"));
  CHECK(files_in(".") == Names{"speech.wav", "noise.wav", "my_fan.hpp"});
}

TEST_CASE_FIXTURE(Sandbox, "training from the studio model keeps its frame and its sound") {
  save("speech.wav", {speech(48000)});
  save("noise.wav", {hiss(48000)});
  std::vector<float> noisy = hiss(24000, 0.03F);
  std::ranges::transform(noisy, speech(), noisy.begin(), std::plus());
  save("in.wav", {noisy});
  succeeds(
      "clarica train speech.wav --preset studio --noise noise.wav --steps 1 --trainer fastica "
      "--output my.model");
  succeeds("clarica denoise in.wav mine.wav --model my.model");
  succeeds("clarica denoise in.wav studio.wav --preset studio");
  succeeds("clarica denoise in.wav default.wav");
  const std::vector<float> mine = load("mine.wav").samples;
  CHECK(snr_between(load("studio.wav").samples, mine) >
        snr_between(load("default.wav").samples, mine) + 2);
}

TEST_CASE_FIXTURE(Sandbox, "a model with a shape and no weights trains from scratch, and only so") {
  save("speech.wav", {speech(48000)});
  save("noise.wav", {hiss(48000)});
  const NetworkShape shape{.width = 8, .depth = 1, .feedback = 8};
  save_model(Model(built_in_model().basis(), {shape}), "shape.model");
  const std::string train =
      "clarica train speech.wav --noise noise.wav --model shape.model --steps 1 --output my.model";
  refuses(train, "weights, and it has 0");
  succeeds(train + " --from-scratch --trainer none");
  CHECK(load_model("my.model").network().shape == shape);
  succeeds("clarica denoise speech.wav out.wav --model my.model");
}

TEST_CASE_FIXTURE(Sandbox, "a network too large to train is refused before any audio is read") {
  save_bytes("speech.wav", "not audio");
  save_model(Model(built_in_model().basis(), {{.width = 256, .depth = 16}}), "huge.model");
  refuses(
      "clarica train speech.wav --noise speech.wav --model huge.model --from-scratch --output "
      "my.model",
      "count of weights");
}

TEST_CASE_FIXTURE(Sandbox, "train refuses before it can lose anything") {
  save("speech.wav", {speech(48000)});
  save("silence.wav", {std::vector<float>(48000)});
  save_bytes("old.model", "precious");
  save_bytes("new.model.checkpoint", "precious");
  refuses("clarica train speech.wav --output old.model", "--force");
  refuses("clarica train speech.wav --output speech.wav --force", "input");
  refuses("clarica train speech.wav --output 'not a name.hpp'", "identifier");
  refuses("clarica train silence.wav --output new.model", "silent or constant");
  refuses("clarica train speech.wav --noise speech.wav --output new.model", "new.model.checkpoint");
  refuses("clarica train speech.wav --output new.model --from-scratch", "--noise", 2);
  CHECK(load_bytes("old.model") == "precious");
}

}  // namespace clarica::cli_test
