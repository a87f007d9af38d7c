#include <doctest/doctest.h>

#include <string>

#include "clarica/clarica.hpp"
#include "signals.hpp"

// What released versions saved must keep sounding the same. tests/data/README.md has the origin of
// these files, which are never made again.

namespace clarica::test {
namespace {

std::string released_file(const std::string& name) {
  return CLARICA_SOURCE_DIR "/tests/data/" + name;
}

void check_sounds_as_released(const Model& model, const std::string& version) {
  for (const int rate : {16000, 48000}) {
    CAPTURE(rate);
    const Signal noisy = read_wav(released_file("noisy-" + std::to_string(rate) + ".wav"));
    const Signal then = read_wav(released_file(version + "-" + std::to_string(rate) + "-out.wav"));
    CHECK(agreement_db(then, Enhancer<>(model, {.sample_rate = rate}).enhance(noisy)) > 65);
  }
}

}  // namespace

TEST_CASE("a network of each format sounds as it did when released, and after it is saved again") {
  for (const std::string version : {"version1", "version2"}) {
    CAPTURE(version);
    const Model model = load_model(released_file(version + ".model"));
    check_sounds_as_released(model, version);
    check_sounds_as_released(model_from_bytes(model_to_bytes(model)), version);
  }
}

}  // namespace clarica::test
