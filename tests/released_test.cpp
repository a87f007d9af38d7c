#include <doctest/doctest.h>

#include <string>

#include "clarica/clarica.hpp"
#include "signals.hpp"

// What released versions saved must keep sounding the same. tests/data/README.md has the origin of
// these files, which are never made again.

namespace clarica::test {
namespace {

void check_sounds_as_released(const Model& model) {
  for (const int rate : {16000, 48000}) {
    CAPTURE(rate);
    const std::string name = CLARICA_SOURCE_DIR "/tests/data/version1-" + std::to_string(rate);
    const Signal output =
        Enhancer<>(model, {.sample_rate = rate}).enhance(read_wav(name + "-in.wav"));
    CHECK(agreement_db(read_wav(name + "-out.wav"), output) > 65);
  }
}

}  // namespace

TEST_CASE("a version 1 network sounds as it did when released, and after it is saved again") {
  const Model model = load_model(CLARICA_SOURCE_DIR "/tests/data/version1.model");
  check_sounds_as_released(model);
  check_sounds_as_released(model_from_bytes(model_to_bytes(model)));
}

}  // namespace clarica::test
