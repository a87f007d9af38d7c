#include "sandbox.hpp"

namespace clarica::cli_test {

TEST_CASE_FIXTURE(Sandbox, "a folder run descends, skips, carries on and lists failures") {
  save("in/a.wav", {noisy_speech()});
  save("in/a.FLAC", {speech(), SF_FORMAT_FLAC | SF_FORMAT_PCM_16});
  save("in/déjà vu/deep/b.wav", {noisy_speech(5000)});
  save("in/no extension", {noisy_speech(5000)});
  save_bytes("in/notes.txt", "Not audio.");
  save_bytes("in/._a.wav", "Left by macOS.");
  save_bytes("in/bad.wav", "Not audio either.");
  save_bytes("in/phone.m4a", "A memo that was lost.");
  fs::create_directory_symlink("..", "in/déjà vu/loop");

  const Outcome outcome = run("clarica denoise in/ new/out");
  CHECK(outcome.status == 1);
  CHECK(outcome.out.empty());
  CHECK(outcome.err.contains("in/bad.wav: is not in a format"));
  CHECK(outcome.err.contains("in/phone.m4a: is not in a format"));
  CHECK(outcome.err.contains("Denoised 4 of 6 files"));
  CHECK_FALSE(outcome.err.contains("\r"));
  CHECK(files_in("new/out") == Names{"a.wav", "a.FLAC", "déjà vu/deep/b.wav", "no extension"});
  CHECK(succeeds("clarica denoise in/a.wav -") == load_bytes("new/out/a.wav"));
  refuses("clarica denoise in new/out", "a.wav: already exists");
}

TEST_CASE_FIXTURE(Sandbox, "an output folder inside the input folder is not read") {
  save("in/a.wav", {hiss(1000)});
  succeeds("clarica denoise in in/out && clarica denoise --force in in/out");
  CHECK(files_in("in") == Names{"a.wav", "out/a.wav"});
}

TEST_CASE_FIXTURE(Sandbox, "one file's output never replaces another input or output") {
  save("top/in/a.wav", {hiss(1000)});
  save("top/in/in/a.wav", {hiss(2000)});
  CHECK(run("clarica denoise --force top/in top").err.contains("an input is never overwritten"));
  CHECK(load("top/in/a.wav").samples.size() == 1000);

  fs::create_directory("out");
  fs::create_directory_symlink(".", "out/in");
  CHECK(run("clarica denoise --force top/in out").err.contains("would replace that of"));
  CHECK(load("out/a.wav").samples.size() == 1000);
}

TEST_CASE_FIXTURE(Sandbox, "files and folders on the wrong side are sorted out or refused") {
  save("in/a.wav", {hiss(1000)});
  fs::create_directory("empty");
  succeeds("clarica denoise in/a.wav out/");
  CHECK(files_in("out") == Names{"a.wav"});
  refuses("clarica denoise empty out", "empty: holds no audio files");
  refuses("clarica denoise in out/a.wav", "out/a.wav: cannot create this folder");
  refuses("clarica denoise in -", "a folder cannot go to standard output", 2);
  refuses("clarica denoise in out --plot a.png", "not a folder", 2);
}

}  // namespace clarica::cli_test
