#include <limits>
#include <utility>

#include "sandbox.hpp"

namespace clarica::cli_test {

TEST_CASE_FIXTURE(Sandbox, "no attenuation keeps every bit, the format and the length") {
  const std::vector<std::pair<std::string, int>> formats{
      {"wav", SF_FORMAT_WAV | SF_FORMAT_PCM_U8},   {"WAV", SF_FORMAT_WAV | SF_FORMAT_PCM_16},
      {"wav", SF_FORMAT_WAVEX | SF_FORMAT_PCM_24}, {"wav", SF_FORMAT_WAVEX | SF_FORMAT_FLOAT},
      {"wav", SF_FORMAT_WAVEX | SF_FORMAT_DOUBLE}, {"wav", SF_FORMAT_WAV | SF_FORMAT_ULAW},
      {"wav", SF_FORMAT_WAV | SF_FORMAT_ALAW},     {"wav", SF_FORMAT_RF64 | SF_FORMAT_PCM_32},
      {"Flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_24}, {"sph", SF_FORMAT_NIST | SF_FORMAT_PCM_16},
      {"aiff", SF_FORMAT_AIFF | SF_FORMAT_PCM_16}, {"caf", SF_FORMAT_CAF | SF_FORMAT_PCM_24},
      {"au", SF_FORMAT_AU | SF_FORMAT_PCM_16},     {"w64", SF_FORMAT_W64 | SF_FORMAT_PCM_16},
      {"avr", SF_FORMAT_AVR | SF_FORMAT_PCM_16}};
  for (const auto& entry : formats) {
    CAPTURE(entry.second);
    const std::string in = "é in." + entry.first;
    const std::string out = "é out." + entry.first;
    save(in, {hiss(2 * 9001, 1), entry.second, 44100, 2});
    succeeds(std::string("clarica denoise --force --max-attenuation 0 '")
                 .append(in)
                 .append("' '")
                 .append(out)
                 .append("'"));
    const Clip result = load(out);
    CHECK((result.format & ~SF_FORMAT_ENDMASK) == entry.second);
    CHECK(result.rate == 44100);
    CHECK(result.channels == 2);
    CHECK(result.samples == load(in).samples);
  }
}

TEST_CASE_FIXTURE(Sandbox, "the extension sets the format, and length and title survive") {
  save("in.wav", {noisy_speech(), SF_FORMAT_WAV | SF_FORMAT_PCM_24, 16000, 1, "A title"});
  const std::vector<std::pair<std::string, int>> outputs{
      {"out.flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_24},
      {"out.aif", SF_FORMAT_AIFF | SF_FORMAT_PCM_24},
      {"out.OGG", SF_FORMAT_OGG | SF_FORMAT_VORBIS},
      {"out.opus", SF_FORMAT_OGG | SF_FORMAT_OPUS},
      {"out.mp3", SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III}};
  for (const auto& entry : outputs) {
    CAPTURE(entry.first);
    succeeds("clarica denoise --max-attenuation 0 in.wav " + entry.first);
    CHECK(load(entry.first).format == entry.second);
    succeeds("clarica denoise --force --max-attenuation 0 " + entry.first + " back.wav");
    const Clip back = load("back.wav");
    CHECK(back.title == "A title");
    CHECK(snr_between(noisy_speech(), back.samples) > 6);  // A shift would leave none.
  }
  refuses("clarica denoise in.wav out.txt", "out.txt: its extension names no format");
  save("none.wav", {});
  refuses("clarica denoise none.wav none.opus", "none.opus: the input has no samples");
  succeeds("clarica denoise none.wav none.ogg");
  CHECK(load("none.ogg").samples.empty());
  save("cd.wav", {hiss(100), SF_FORMAT_WAV | SF_FORMAT_PCM_16, 44100});
  refuses("clarica denoise cd.wav cd.opus", "cd.opus: its format cannot hold");
}

TEST_CASE_FIXTURE(Sandbox, "a block codec becomes PCM of the same length") {
  save("in.wav", {speech(5000), SF_FORMAT_WAV | SF_FORMAT_IMA_ADPCM});
  succeeds("clarica denoise --max-attenuation 0 in.wav out.wav");
  CHECK(load("out.wav").format == (SF_FORMAT_WAV | SF_FORMAT_PCM_16));
  CHECK(snr_between(load("in.wav").samples, load("out.wav").samples) >
        30);  // Decoders of IMA round differently.
}

TEST_CASE_FIXTURE(Sandbox, "short files keep their length under every preset") {
  for (const std::size_t length : {0, 1, 319, 320, 321}) {
    save("in.wav", {hiss(length)});
    for (const std::string preset : {"default", "studio", "light", "hong2004", "kong2004"}) {
      succeeds("clarica denoise --force in.wav out.flac --preset " + preset);
      CHECK(load("out.flac").samples.size() == length);
    }
  }
}

TEST_CASE_FIXTURE(Sandbox, "integer output is rounded and saturates, and bad samples stay local") {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  save("in.wav",
       {{1, -1, nan, 0.25F, 0.6F * 0x1p-23F, -0.4F * 0x1p-23F}, SF_FORMAT_WAV | SF_FORMAT_FLOAT});
  succeeds("clarica denoise --max-attenuation 0 in.wav out.flac");
  constexpr float top = 1 - 0x1p-23F;
  CHECK(load("out.flac").samples == std::vector<float>{top, -1, 0, 0.25F, 0x1p-23F, 0});
}

TEST_CASE_FIXTURE(Sandbox, "a truncated input is reported, and gives no output") {
  const std::vector<std::pair<std::string, int>> inputs{
      {"in.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16},
      {"in.rf64", SF_FORMAT_RF64 | SF_FORMAT_PCM_16},
      {"in.w64", SF_FORMAT_W64 | SF_FORMAT_PCM_16},
      {"in.aiff", SF_FORMAT_AIFF | SF_FORMAT_PCM_16},
      {"in.au", SF_FORMAT_AU | SF_FORMAT_PCM_16},
      {"in.caf", SF_FORMAT_CAF | SF_FORMAT_PCM_16},
      {"in.flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_16},
      {"in.ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS},
      {"in.opus", SF_FORMAT_OGG | SF_FORMAT_OPUS},
      {"in.mp3", SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III}};
  for (const auto& [name, format] : inputs) {
    save(name, {noisy_speech(48000), format});
    const std::uintmax_t size = fs::file_size(name);
    for (const std::uintmax_t kept : {size - 300, size * 2 / 3, std::uintmax_t{30}}) {
      CAPTURE(kept);
      fs::resize_file(name, kept);
      refuses("clarica denoise " + name + " out.wav", name + ": is truncated");
    }
  }
}

TEST_CASE_FIXTURE(Sandbox, "an MP3 that does not state its length is read to its end") {
  // Loud and then silent, so that a guess from the first frame falls far short.
  std::vector<float> signal = hiss(8000, 0.5F);
  signal.resize(80000);
  save("in.mp3", {signal, SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III});
  std::string bytes = load_bytes("in.mp3");
  save_bytes("in.mp3", bytes.replace(bytes.find("Xing"), 4, 4, '\0'));
  succeeds("clarica denoise in.mp3 out.wav");
  CHECK(load("out.wav").samples.size() >= signal.size());
}

TEST_CASE_FIXTURE(Sandbox, "an odd count of bytes gains no sample from padding") {
  save("in.wav", {hiss(1001), SF_FORMAT_WAV | SF_FORMAT_PCM_U8});
  succeeds("clarica denoise in.wav out.aiff; clarica denoise in.wav - >out.wav");
  CHECK(succeeds("ffmpeg -v error -i out.aiff -f u8 -").size() == 1001);
  CHECK(load("out.wav").samples.size() == 1001);
}

TEST_CASE_FIXTURE(Sandbox, "other bad inputs are refused by name and cause") {
  save_bytes("empty.wav", "");
  save_bytes("text.wav", "This is not audio at all.");
  save("slow.wav", {hiss(100), SF_FORMAT_WAV | SF_FORMAT_PCM_16, 4000});
  save("wide.wav", {hiss(650), SF_FORMAT_WAV | SF_FORMAT_PCM_16, 16000, 65});
  refuses("clarica denoise none.wav out.wav", "none.wav: cannot read: No such file");
  refuses("clarica denoise empty.wav out.wav", "empty.wav: is empty");
  refuses("clarica denoise text.wav out.wav", "text.wav: is not in a format");
  refuses("clarica denoise slow.wav out.wav", "slow.wav: sample_rate must be from 8000");
  refuses("clarica denoise wide.wav out.wav", "wide.wav: channels must be from 1 to 64");
}

}  // namespace clarica::cli_test
