#include "sandbox.hpp"

namespace clarica::cli_test {
namespace {

/// Starts a run whose input stays open, and waits until its partial output exists.
constexpr const char* start_stalled_run = R"(
mkfifo ../pipe
set -m
clarica denoise ../pipe out.wav & job=$!
exec 3>../pipe
head -c 20000 in.wav >&3
until compgen -G '.clarica-partial-*' >/dev/null; do kill -0 $job || exit 99; sleep 0.01; done
)";

}  // namespace

TEST_CASE_FIXTURE(Sandbox, "an input is never overwritten, under any name") {
  save("in.wav", {noisy_speech()});
  save("noise.wav", {hiss(8000)});
  fs::create_symlink("in.wav", "soft.wav");
  fs::create_hard_link("in.wav", "hard.wav");
  fs::create_symlink("in.wav", "soft.png");
  for (const std::string rest :
       {"in.wav in.wav", "in.wav ./soft.wav", "in.wav hard.wav", "soft.wav in.wav", "in.wav .",
        "- in.wav <in.wav", "in.wav - >>in.wav", "in.wav noise.wav --noise-sample noise.wav",
        "in.wav out.wav --plot soft.png", ". ./"}) {
    refuses("clarica denoise --force " + rest, "an input is never overwritten");
  }
}

TEST_CASE_FIXTURE(Sandbox, "only --force replaces an output, which keeps its link and mode") {
  save("in.wav", {noisy_speech()});
  save_bytes("old.wav", "precious");
  save_bytes("old.png", "precious");
  fs::permissions("old.wav", fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("old.wav", "link.wav");
  refuses("clarica denoise in.wav link.wav", "link.wav: already exists; use --force");
  refuses("clarica denoise in.wav new.wav --plot old.png", "old.png: already exists");
  refuses("clarica denoise in.wav none/new.wav", "cannot write in its folder: No such file");
  refuses("mkfifo pipe.wav; clarica denoise --force in.wav pipe.wav", "is not a regular file");
  succeeds("clarica denoise --force in.wav link.wav");
  CHECK(fs::is_symlink("link.wav"));
  CHECK(load("old.wav").samples.size() == 24000);
  CHECK(fs::status("old.wav").permissions() == (fs::perms::owner_read | fs::perms::owner_write));
}

TEST_CASE_FIXTURE(Sandbox, "a write that fails leaves the old output whole") {
  save("in.wav", {noisy_speech()});
  for (const std::string name : {"out.wav", "out.flac", "out.ogg", "out.opus", "out.mp3"}) {
    succeeds("clarica denoise in.wav " + name);
    // A size limit fails a write as a full disk does. The larger one stops only the last bytes.
    for (const std::uintmax_t kibibytes : {std::uintmax_t{1}, (fs::file_size(name) - 1) / 1024}) {
      refuses("ulimit -f " + std::to_string(kibibytes) + "; clarica denoise --force in.wav " + name,
              name + ": cannot write: File too large");
    }
  }
}

TEST_CASE_FIXTURE(Sandbox, "a signal leaves nothing behind") {
  save("in.wav", {noisy_speech()});
  for (const auto& [name, number] : {std::pair{"INT", 2}, {"TERM", 15}, {"HUP", 1}}) {
    const std::string line =
        start_stalled_run + std::string("rm ../pipe; kill -") + name + " $job; wait $job";
    CHECK(run("(" + line + "; echo $?)").out == std::to_string(128 + number) + "\n");
    CHECK(files_in(".") == Names{"in.wav"});
  }
}

TEST_CASE_FIXTURE(Sandbox, "a file that appears during the run is not replaced") {
  save("in.wav", {noisy_speech()});
  const Outcome outcome = run(start_stalled_run + std::string(R"(
echo precious >out.wav; tail -c +20001 in.wav >&3; exec 3>&-; wait $job)"));
  CHECK(outcome.status == 1);
  CHECK(load_bytes("out.wav") == "precious\n");
  CHECK(files_in(".") == Names{"in.wav", "out.wav"});
}

}  // namespace clarica::cli_test
