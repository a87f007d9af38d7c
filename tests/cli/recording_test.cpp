#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "sandbox.hpp"

// Recordings as phones, cameras and crashed recorders leave them. ffmpeg makes and checks them.

namespace clarica::cli_test {
namespace {

const std::string copy_through = "clarica denoise --force --max-attenuation 0 ";

struct Media : Sandbox {
  Media() { save("in.wav", {noisy_speech(32000)}); }

  void ffmpeg(const std::string& arguments) const {
    succeeds("ffmpeg -nostdin -v error -y " + arguments);
  }

  /// As ffmpeg decodes it, at 16 kHz.
  [[nodiscard]] std::vector<float> decoded(const std::string& file,
                                           const std::string& options = "") const {
    ffmpeg("-i " + file + " " + options + " -ar 16000 -c:a pcm_f32le decoded.wav");
    return load("decoded.wav").samples;
  }

  [[nodiscard]] nlohmann::json probe(const std::string& file) const {
    return nlohmann::json::parse(
        succeeds("ffprobe -v error -of json -show_streams -show_format -show_chapters " + file));
  }
};

/// Over the length of the shorter, which a codec's padding may leave them to differ by.
double common_snr(std::vector<float> a, std::vector<float> b) {
  CHECK(std::abs(std::ssize(a) - std::ssize(b)) <= 1100);
  a.resize(std::min(a.size(), b.size()));
  b.resize(a.size());
  return snr_between(a, b);
}

}  // namespace

TEST_CASE_FIXTURE(Media, "memos and videos are denoised in a folder, and none is passed over") {
  fs::create_directory("all");
  const Names names{"a.m4a", "b.mp4", "c.mov", "d.webm", "e.mka", "f.aac", "g.mkv"};
  ffmpeg(
      "-i in.wav all/a.m4a all/b.mp4 all/c.mov all/d.webm all/e.mka all/f.aac -c:a aac all/g.mkv");
  ffmpeg("-f lavfi -i testsrc=s=32x32:d=0.2 all/mute.mp4 -frames 1 all/photo.png");
  CHECK(run(copy_through + "all out").err.contains("Denoised 7 of 7 files"));
  CHECK(files_in("out") == names);
  for (const std::string& name : names) {
    CAPTURE(name);
    CHECK(common_snr(decoded("all/" + name), decoded("out/" + name)) > 10);
  }
  succeeds("clarica denoise all/a.m4a memo.wav");
  CHECK(snr_between(speech(32000), load("memo.wav").samples) >
        snr_between(speech(32000), noisy_speech(32000)) + 1);
  refuses("clarica denoise all/mute.mp4 mute.mp4", "holds no audio");
  ffmpeg("-i in.wav -f mulaw all/call.ul");
  CHECK(run("clarica denoise all out --skip-existing").err.contains("call.ul: is not in a format"));
}

TEST_CASE_FIXTURE(Media, "a video keeps all but its noise, and stays in sync") {
  save_bytes("words.srt", "1\n00:00:00,500 --> 00:00:01,000\nHello\n");
  save_bytes("tags",
             ";FFMETADATA1\ntitle=Café\n[CHAPTER]\nTIMEBASE=1/1000\nSTART=0\nEND=900\ntitle=One\n");
  for (const std::string extension : {".mp4", ".mkv", ".webm"}) {
    CAPTURE(extension);
    const std::string in = "film" + extension;
    const std::string out = "clean" + extension;
    ffmpeg(
        "-f lavfi -i testsrc=s=32x32:d=2 -i in.wav -itsoffset 0.25 -i in.wav -i words.srt -i tags "
        "-map 0 -map 1 -map 2 -map 3 -map_metadata 4 -map_chapters 4 -metadata:s:a:1 "
        "language=fra " +
        std::string(extension == ".webm" ? "-deadline realtime " : "-c:a aac ") +
        std::string(extension == ".mp4" ? "-c:s mov_text " : "") + in);
    succeeds(std::string(copy_through).append(in).append(" ").append(out));
    for (const char* stream : {"v", "s"}) {
      const std::string digest =
          std::string(" -map 0:") + stream + " -c copy -f framemd5 - | grep -v '^#'";
      const bool same = succeeds(("ffmpeg -v error -i " + in).append(digest)) ==
                        succeeds(("ffmpeg -v error -i " + out).append(digest));
      CHECK(same);
    }
    for (const std::string track : {"0", "1"}) {
      const std::string on_the_clock =
          "-map 0:a:" + track + " -af aresample=async=1:min_hard_comp=0:first_pts=0";
      CHECK(common_snr(decoded(in, on_the_clock), decoded(out, on_the_clock)) > 10);
    }
    const nlohmann::json found = probe(out);
    CHECK(found["format"]["tags"]["title"] == "Café");
    CHECK(found["chapters"][0]["tags"]["title"] == "One");
    CHECK(found["streams"][2]["tags"]["language"] == "fra");
  }
  refuses("clarica denoise film.mp4 out.wav", "holds one audio track");
  refuses("clarica denoise film.mkv out.webm", "cannot hold the input's h264");
}

TEST_CASE_FIXTURE(Media, "a gap in a track's clock stays as silence") {
  ffmpeg("-i in.wav -af 'asetpts=PTS+gte(T\\,1)*0.5/TB' -c:a pcm_s16le gap.mka");
  succeeds(copy_through + "gap.mka out.wav");
  CHECK(std::abs(std::ssize(load("out.wav").samples) - 40000) <= 16);
}

TEST_CASE_FIXTURE(Media, "clips joined by ffmpeg stay in time with their picture") {
  ffmpeg("-f lavfi -i testsrc=s=32x32 -i in.wav -t 0.52 -ar 48000 clip.mp4");
  succeeds("for i in {1..9}; do echo file clip.mp4; done >list");
  ffmpeg("-f concat -i list -c copy joined.mp4");
  succeeds(copy_through + "joined.mp4 out.mp4");
  const auto length = [&](const std::string& file) {
    return std::stod(probe(file)["streams"][1]["duration"].get<std::string>());
  };
  CHECK(std::abs(length("out.mp4") - length("joined.mp4")) < 0.03);
}

TEST_CASE_FIXTURE(Media, "sound files that look odd are not taken for damaged") {
  const std::string picture = "-f lavfi -i testsrc=s=32x32:d=2 -i in.wav ";
  ffmpeg(picture + "-ar 48000 -c:v libx264 -c:a mp3 late.avi");
  ffmpeg(picture + "-c:a pcm_s16le -f avi - >piped.avi");
  ffmpeg("-i in.wav tail.flac -output_ts_offset 5 piece.opus -output_ts_offset 5 piece.ogg");
  save_bytes("tail.flac", load_bytes("tail.flac") + "TAG" + std::string(125, 'x'));
  save_bytes("head.wav",
             std::string("ID3\3\0\0\0\0\0\x14", 10) + std::string(20, 0) + load_bytes("in.wav"));
  for (const std::string name :
       {"late.avi", "piped.avi", "piece.opus", "piece.ogg", "tail.flac", "head.wav"}) {
    CAPTURE(name);
    succeeds(std::string(copy_through).append(name).append(" out.wav"));
    CHECK(common_snr(decoded(name), decoded("out.wav")) > 30);
  }
  ffmpeg("-i in.wav -c:a libopus -f segment -segment_time 1 part%d.opus");
  succeeds(copy_through + "part1.opus out.wav");
  CHECK(succeeds("clarica denoise - - <late.avi").size() > 192000);
  ffmpeg("-i in.wav -t 0 empty.wav");
  succeeds(copy_through + "empty.wav out.wav && " + copy_through + "out.wav again.wav");
  CHECK(load("again.wav").samples.empty());
}

TEST_CASE_FIXTURE(Media, "a codec is kept, or the nearest is taken, with all of the end") {
  ffmpeg("-i in.wav -ar 48000 a.ac3 -c:a flac a.ogg -c:a flac -strict -2 a.mp4");
  for (const auto& [in, out, codec] : {std::array{"a.ac3", "out.m4a", "ac3"},
                                       {"a.ogg", "out.ogg", "flac"},
                                       {"a.mp4", "out.mp4", "alac"}}) {
    succeeds(std::string(copy_through).append(in).append(" ").append(out));
    CHECK(probe(out)["streams"][0]["codec_name"] == codec);
    CHECK(common_snr(decoded(in), decoded(out)) > 10);
  }
}

TEST_CASE_FIXTURE(Media, "joined files come out whole, or not at all") {
  ffmpeg(
      "-i in.wav -metadata title=A a.mp3 a.flac a.ogg a.opus -t 1 b.mp3 -t 1 b.flac -t 1 b.ogg -t "
      "1 b.opus");
  for (const std::string extension : {"mp3", "ogg", "opus"}) {
    CAPTURE(extension);
    save_bytes("both." + extension, load_bytes("b." + extension) + load_bytes("a." + extension));
    succeeds(std::string(copy_through).append("both.").append(extension).append(" out.wav"));
    CHECK(load("out.wav").samples.size() >= 48000);
    CHECK(load("out.wav").samples.size() < 48000 + (extension == "mp3" ? 3000 : 600));
  }
  refuses("cat b.flac a.flac | clarica denoise - new.wav",
          "standard input: is truncated or corrupt");
  refuses("cat in.wav in.wav | clarica denoise - new.wav", "bytes follow the end");
  save_bytes("both.wav", load_bytes("in.wav") + load_bytes("in.wav"));
  refuses("clarica denoise both.wav new.wav", "several files joined");
  ffmpeg("-i in.wav a.m4a");
  refuses("cat a.m4a a.m4a | clarica denoise - new.wav", "several files joined");
}

TEST_CASE_FIXTURE(Media, "a WAV whose recorder crashed is read to its end") {
  for (const std::string& size : {std::string(4, '\0'), std::string("\0\x10\0\0", 4)}) {
    for (const std::size_t cut : {0, 1}) {
      std::string bytes = load_bytes("in.wav").replace(4, 4, size).replace(40, 4, size);
      save_bytes("crashed.wav", bytes.append(cut, 'x'));
      succeeds(copy_through + "crashed.wav out.wav");
      CHECK(load("out.wav").samples == load("in.wav").samples);
    }
  }
}

TEST_CASE_FIXTURE(Media, "a file cut in half is reported, whatever its format") {
  ffmpeg("-i in.wav -metadata comment=" + std::string(1900, 'x') +
         " long.wav a.avi a.wma a.voc a.mka a.webm -movflags faststart a.m4a");
  save("a.sph", {noisy_speech(), SF_FORMAT_NIST | SF_FORMAT_PCM_16});
  save("big.wav", {noisy_speech(), SF_FORMAT_WAV | SF_FORMAT_PCM_16 | SF_ENDIAN_BIG});
  for (const std::string name :
       {"long.wav", "a.avi", "a.wma", "a.voc", "a.mka", "a.webm", "a.m4a", "a.sph", "big.wav"}) {
    succeeds(std::string(copy_through).append(name).append(" whole.wav"));
    fs::resize_file(name, fs::file_size(name) / 2);
    refuses("clarica denoise " + name + " out.wav", name + ": is truncated");
  }
}

TEST_CASE_FIXTURE(Media, "block codecs and CAF from a pipe keep their length") {
  for (const std::string format : {"-c:a adpcm_ms -f wav", "-c:a adpcm_ima_wav -f wav",
                                   "-ar 8000 -c:a gsm_ms -f wav", "-f caf"}) {
    CAPTURE(format);
    succeeds("ffmpeg -v error -i in.wav " + format +
             " - | tee piped | clarica denoise --max-attenuation 0 - - | head -c 999999 >out.wav");
    CHECK(snr_between(decoded("piped"), decoded("out.wav")) > 70);
  }
}

TEST_CASE_FIXTURE(Media, "24 bits in four bytes are read at either end of their word") {
  save("exact.wav", {noisy_speech(), SF_FORMAT_WAV | SF_FORMAT_PCM_24});
  succeeds(copy_through + "exact.wav exact.flac");
  const std::vector<float> expected = load("exact.wav").samples;
  for (const int shift : {0, 8}) {
    save("wide.wav", {expected, SF_FORMAT_WAV | SF_FORMAT_PCM_32});
    std::string bytes = load_bytes("wide.wav").substr(0, 44).replace(34, 1, 1, char{24});
    for (const float x : expected) {
      const auto word = static_cast<std::uint32_t>(std::lround(std::ldexp(x, 23 + shift)));
      for (const unsigned byte : {0U, 8U, 16U, 24U}) bytes += static_cast<char>(word >> byte);
    }
    save_bytes("wide.wav", bytes);
    succeeds(copy_through + "wide.wav out.wav");
    CHECK(load("out.wav").samples == expected);
  }
}

TEST_CASE_FIXTURE(Media, "the dialogue of 5.1 stays in the centre") {
  for (const std::string layout : {"5.1", "5.1(side)"}) {
    ffmpeg("-i in.wav -af 'pan=" + layout + "|FC=c0' six.wav");
    for (const std::string name : {"six.opus", "six.ogg", "six.m4a"}) {
      CAPTURE(name);
      succeeds(std::string(copy_through).append("six.wav ").append(name));
      succeeds(std::string(copy_through).append(name).append(" back.wav"));
      CHECK(common_snr(noisy_speech(32000), decoded(name, "-af 'pan=mono|c0=FC'")) > 6);
      CHECK(common_snr(noisy_speech(32000), decoded("back.wav", "-af 'pan=mono|c0=FC'")) > 6);
    }
  }
  ffmpeg("-i in.wav -af 'pan=2.1|FL=c0' three.wav");
  refuses("clarica denoise three.wav three.ogg", "in this layout");
}

TEST_CASE_FIXTURE(Media, "floats over full scale are not clipped") {
  save("hot.wav", {hiss(9000, 2), SF_FORMAT_WAV | SF_FORMAT_FLOAT});
  refuses(copy_through + "hot.wav out.flac", "add --gain -6.1");
  succeeds(copy_through + "hot.wav out.flac --gain -6.0206");
  CHECK(snr_between(hiss(9000, 1), load("out.flac").samples) > 90);
}

TEST_CASE_FIXTURE(Media, "the bit rate, long tags and cover art survive") {
  const std::string title = "Café " + std::string(200, 'x');
  ffmpeg("-f lavfi -i testsrc=s=32x32 -frames 1 cover.png");
  ffmpeg("-i in.wav -i cover.png -map 0 -map 1 -c:v copy -ar 44100 -b:a 192k -metadata 'title=" +
         title + "' in.mp3");
  for (const std::string name : {"out.mp3", "out.m4a", "out.flac", "out.ogg", "out.mka"}) {
    CAPTURE(name);
    succeeds("clarica denoise in.mp3 " + name);
    CHECK(probe(name).dump().contains(title));
    CHECK(succeeds("ffmpeg -v error -i " + name + " -map 0:v -c copy -f image2pipe -") ==
          load_bytes("cover.png"));
  }
  CHECK(probe("out.mp3")["streams"][0]["bit_rate"] == "192000");
  succeeds("clarica denoise in.mp3 small.mp3 --bitrate 64k");
  CHECK(probe("small.mp3")["streams"][0]["bit_rate"] == "64000");
  refuses("clarica denoise in.mp3 new.wav --bitrate 64k", "is not lossy");
  ffmpeg("-i in.wav -b:a 20k in.opus");
  succeeds(copy_through + "in.opus out.opus");
  CHECK(static_cast<double>(fs::file_size("out.opus")) /
            static_cast<double>(fs::file_size("in.opus")) ==
        doctest::Approx(1).epsilon(0.1));
}

TEST_CASE_FIXTURE(Media, "Vorbis that switches its block size is whole, unless a page is missing") {
  ffmpeg("-stream_loop 3 -i in.wav -ar 44100 -b:a 192k in.ogg");
  succeeds(copy_through + "in.ogg out.wav");
  CHECK(common_snr(decoded("in.ogg"), decoded("out.wav")) > 40);
  std::string bytes = load_bytes("in.ogg");
  const std::size_t page = bytes.find("OggS", bytes.size() / 2);
  save_bytes("holed.ogg", bytes.erase(page, bytes.find("OggS", page + 1) - page));
  refuses("clarica denoise holed.ogg holed.wav", "truncated");
  bytes = load_bytes("in.ogg");
  bytes[6000] = static_cast<char>(~bytes[6000]);  // In the first page of audio.
  save_bytes("damaged.ogg", bytes);
  refuses("clarica denoise damaged.ogg damaged.wav", "corrupt");
}

TEST_CASE_FIXTURE(Media, "cue points keep their labels") {
  using namespace std::string_literals;
  const std::string cue = "cue \x1c\0\0\0\1\0\0\0\7\0\0\0\0\0\0\0data\0\0\0\0\0\0\0\0\x40\x1f\0\0"s;
  const std::string label = "LIST\x16\0\0\0adtllabl\x0a\0\0\0\7\0\0\0Intro\0"s;
  save_bytes("cued.wav", load_bytes("in.wav") + cue + label);
  succeeds("clarica denoise cued.wav out.wav");
  CHECK(load_bytes("out.wav").ends_with(cue + label));
  CHECK(probe("out.wav")["chapters"][0]["tags"]["title"] == "Intro");
  CHECK(load("out.wav").samples.size() == 32000);
}

TEST_CASE_FIXTURE(Media, "a name or a playlist never leads to another file") {
  save_bytes("list.wav", "ffconcat version 1.0\nfile in.wav\n");
  refuses("clarica denoise list.wav out.wav", "is a playlist");
  refuses("clarica denoise concat:in.wav out.wav", "No such file");
  fs::copy("in.wav", "pipe:0.wav");
  succeeds(copy_through + "pipe:0.wav file:out.wav");
  CHECK(load("file:out.wav").samples == load("in.wav").samples);
}

TEST_CASE_FIXTURE(Media, "what was removed and what was kept add up to the input") {
  save("in.wav", {noisy_speech(), SF_FORMAT_WAV | SF_FORMAT_FLOAT});
  succeeds("clarica denoise in.wav out.wav --removed gone.wav");
  std::vector<float> both = load("gone.wav").samples;
  CHECK(snr_between(hiss(24000), both) > 2);
  std::ranges::transform(both, load("out.wav").samples, both.begin(), std::plus());
  CHECK(snr_between(noisy_speech(), both) > 120);
}

TEST_CASE_FIXTURE(Media, "--skip-existing resumes a folder") {
  save("all/a.wav", {hiss(1000)});
  save("all/b.wav", {hiss(1000)});
  save("out/a.wav", {hiss(5)});
  const Outcome outcome = run("clarica denoise all out --skip-existing");
  CHECK(outcome.status == 0);
  CHECK(outcome.err.contains("1 already there"));
  CHECK(load("out/a.wav").samples.size() == 5);
  CHECK(load("out/b.wav").samples.size() == 1000);
}

}  // namespace clarica::cli_test
