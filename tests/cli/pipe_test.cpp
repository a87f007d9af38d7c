#include "sandbox.hpp"

namespace clarica::cli_test {
namespace {

/// A canonical WAV file as a program writes it that cannot seek back to fill in the sizes.
std::string with_size(std::string wav, const std::string& size) {
  return wav.replace(4, 4, size).replace(40, 4, size);
}

}  // namespace

TEST_CASE_FIXTURE(Sandbox, "a pipe gives what a file gives, with no other output") {
  save("in.wav", {noisy_speech()});
  for (const std::string preset : {"default", "kong2004"}) {
    const std::string command = "clarica denoise --force --preset " + preset;
    succeeds(command + " in.wav out.wav");
    const Outcome piped = run("cat in.wav | " + command + " - - | cat");
    CHECK(piped.err.empty());
    CHECK(piped.out == load_bytes("out.wav"));
  }
}

TEST_CASE_FIXTURE(Sandbox, "a stream of unknown length is read to its end") {
  save("in.wav", {noisy_speech()});
  const std::string wav = load_bytes("in.wav");
  const std::string unknown = "\xFF\xFF\xFF\xFF";
  for (const std::string& size :
       {unknown, std::string("\0\xF0\xFF\x7F", 4), std::string(4, '\0')}) {
    save_bytes("stream.wav", with_size(wav, size));
    const std::string command = "cat stream.wav | clarica denoise --max-attenuation 0 - - ";
    CHECK(succeeds(command + "| cat") == with_size(wav, unknown));
    CHECK(succeeds(command) == wav);  // Redirected to a file, so the sizes are filled in.
    CHECK(succeeds("clarica denoise --max-attenuation 0 stream.wav -") == wav);
  }
}

TEST_CASE_FIXTURE(Sandbox, "formats that need to seek work from a pipe too") {
  for (const int format : {SF_FORMAT_FLAC | SF_FORMAT_PCM_16, SF_FORMAT_AU | SF_FORMAT_PCM_24,
                           SF_FORMAT_AIFF | SF_FORMAT_PCM_16}) {
    save("in", {noisy_speech(), format});
    succeeds("cat in | clarica denoise --force --max-attenuation 0 - out.wav");
    CHECK(load("out.wav").samples == load("in").samples);
  }
}

TEST_CASE_FIXTURE(Sandbox, "output flows before the input ends") {
  save("in.wav", {noisy_speech()});
  // The second half is sent only once some of the first has come out.
  succeeds(R"(mkfifo gate
{ head -c 20044 in.wav; cat gate; tail -c +20045 in.wav; } | timeout 60 clarica denoise - - |
  { head -c 16000 >early; : >gate; cat >late; })");
  CHECK(fs::file_size("early") == 16000);
}

TEST_CASE_FIXTURE(Sandbox, "broken pipes are reported") {
  save("in.wav", {hiss(200000)});
  refuses("head -c 9000 in.wav | clarica denoise - out.wav", "standard input: is truncated");
  refuses("true | clarica denoise - out.wav", "standard input: is empty");
  refuses("clarica denoise in.wav - --plot a.png | true", "standard output: cannot write");
}

TEST_CASE_FIXTURE(Sandbox, "it fits between ffmpeg and sox") {
  save("in.wav", {hiss(2 * 30001, 0.9F), SF_FORMAT_WAV | SF_FORMAT_PCM_16, 48000, 2});
  for (const std::string source :
       {"ffmpeg -v error -i in.wav -f wav -", "ffmpeg -v error -i in.wav -c pcm_f32le -f wav -",
        "ffmpeg -v error -i in.wav -f au -", "ffmpeg -v error -i in.wav -f flac -",
        "sox in.wav -t raw - | sox -t s16 -r 48k -c 2 - -b 24 -t wav -"}) {
    for (const std::string sink : {"ffmpeg -y -i - out.wav", "sox -D -t wav - -b 16 out.wav"}) {
      CAPTURE(source);
      succeeds((source + " | clarica denoise --max-attenuation 0 - - | ").append(sink));
      CHECK(load("out.wav").samples == load("in.wav").samples);
    }
  }
}

}  // namespace clarica::cli_test
