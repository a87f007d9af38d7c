#include <doctest/doctest.h>

#include <filesystem>
#include <optional>
#include <random>
#include <string>

#include "clarica/clarica.hpp"
#include "signals.hpp"

namespace clarica::test {
namespace {

using Cause = ModelError::Cause;

template <class Action>
std::optional<Cause> cause_of(Action action) {
  try {
    action();
  } catch (const ModelError& error) {
    return error.cause();
  }
  return std::nullopt;
}

std::optional<Cause> cause_of_reading(detail::ByteView bytes) {
  return cause_of([&] { model_from_bytes(bytes); });
}

/// A version 1 file written from docs/model-format.md by another program, on which this library's
/// writer had no say. It must open in every later release.
detail::Bytes version_1_file() {
  const std::string hex =
      "434c41524943411a01000000600000003d890b8f57b4c4b0010000004c0000000000000001000000"
      "401f000002000000010000000000803f0000000000000040000080400000803f00000000000000bf"
      "0000803e0000803f0000403f0000803f00004040000000400000003f0200000004000000003800c0";
  detail::Bytes bytes;
  for (std::size_t i = 0; i < hex.size(); i += 2) {
    bytes.push_back(static_cast<std::uint8_t>(std::stoi(hex.substr(i, 2), nullptr, 16)));
  }
  return bytes;
}

}  // namespace

TEST_CASE("a version 1 file opens whole, and loses nothing when saved again") {
  Model model = model_from_bytes(version_1_file());
  SUBCASE("as it is") {}
  SUBCASE("saved again") { model = model_from_bytes(model_to_bytes(model)); }
  const LearnedBasis& basis = model.basis();
  CHECK(basis.kind == LearnedBasis::Kind::dense);
  CHECK(basis.sample_rate == 8000);
  CHECK(basis.includes_noise);
  CHECK(basis.demixing == Eigen::Matrix2f{{1, 2}, {0, 4}});
  CHECK(basis.mixing == Eigen::Matrix2f{{1, -0.5}, {0, 0.25}});
  CHECK(basis.statistics.at(1).rms == 3);
  CHECK(basis.statistics.at(1).mean_magnitude == 2);
  CHECK(basis.statistics.at(1).exponent == 0.5);
  CHECK(basis.frame_ms == 20);
  CHECK(model.network().weights == NetworkWeights{0.5, -2});
  CHECK(detail::plan_of(model).weight_count() == 30080);
}

TEST_CASE("a shape that is out of range makes no model, and the error says where") {
  const auto with = [](void (*change)(NetworkShape&)) {
    Network network;
    change(network.shape);
    return Model(built_in_model().basis(), network);
  };
  using doctest::Contains;
  CHECK_THROWS_WITH(with([](NetworkShape& s) { s.width = 12; }), Contains("width"));
  CHECK_THROWS_WITH(with([](NetworkShape& s) { s.depth = 1 << 30; }), Contains("depth"));
  CHECK_THROWS_WITH(with([](NetworkShape& s) { s.feedback = 999; }), Contains("feedback"));
  CHECK_THROWS_WITH(with([](NetworkShape& s) { s.look_ahead = -1; }), Contains("look-ahead"));
  CHECK_THROWS_WITH(with([](NetworkShape& s) { s.band_centres.pop_back(); }), Contains("bands"));
  CHECK_THROWS_WITH(with([](NetworkShape& s) { s.band_centres[5] = 1; }), Contains("must rise"));
  CHECK_THROWS_WITH(
      with([](NetworkShape& s) { s.features[3] = {NetworkFeature::Kind::periodicity, 3, 1}; }),
      Contains("look-ahead"));
}

TEST_CASE("a saved model gives the same result") {
  const auto folder = std::filesystem::temp_directory_path() /
                      ("clarica-" + std::to_string(std::random_device{}()));
  std::filesystem::create_directory(folder);
  save_model(built_in_dense_model(), folder / "a.model");
  save_model(built_in_model(), folder / "a.model");
  const Signal noisy = noisy_speech(1);
  CHECK(Enhancer<>(load_model(folder / "a.model"), {.sample_rate = 16000}).enhance(noisy) ==
        Enhancer<>({.sample_rate = 16000}).enhance(noisy));

  CHECK(cause_of([&] { load_model(folder / "missing"); }) == Cause::io);
  CHECK(cause_of([&] { load_model(folder); }) == Cause::io);
  CHECK(cause_of([&] { save_model(built_in_model(), folder / "no" / "b"); }) == Cause::io);
  CHECK(std::filesystem::remove_all(folder) == 2);  // No partial file was left.
}

TEST_CASE("every truncation and every damaged byte is named as such") {
  const detail::Bytes sound = version_1_file();
  for (std::size_t i = 0; i < sound.size(); ++i) {
    CAPTURE(i);
    CHECK(cause_of_reading(detail::ByteView(sound).first(i)) == Cause::truncated);
    detail::Bytes damaged = sound;
    damaged[i] ^= 0x10U;
    CHECK(cause_of_reading(damaged) == (i < 8 ? Cause::not_a_model : Cause::corrupt));
  }
}

TEST_CASE("contents are checked even under a good checksum") {
  const auto with = [](std::size_t offset, std::uint32_t value) {
    detail::Bytes file = version_1_file();
    for (std::size_t i = 0; i < 4; ++i)
      file[offset + i] = static_cast<std::uint8_t>(value >> (8 * i));
    return cause_of_reading(detail::write_envelope(detail::ByteView(file).subspan(24)));
  };
  CHECK(with(40, 16000) == std::nullopt);             // The sample rate.
  CHECK(with(44, 0xffff'ffffU) == Cause::too_large);  // The block size.
  CHECK(with(48, 0xffff'ffffU) == Cause::corrupt);    // The number of blocks.
  CHECK(with(52, 0x7fc0'0000U) == Cause::corrupt);    // A NaN in W.
  CHECK(with(24, 99) == Cause::corrupt);              // No basis.
  CHECK(with(108, 99) == std::nullopt);               // An unknown section.

  detail::ByteWriter newer;
  newer.append(detail::model_magic);
  for (const int field : {3, 0, 0}) newer.integer(field);
  newer.integer(detail::crc32(newer.bytes));
  CHECK(cause_of_reading(newer.bytes) == Cause::newer_version);
}

TEST_CASE("parts that contradict each other, or could overflow, make no model") {
  const auto after = [](void (*change)(LearnedBasis&)) {
    LearnedBasis basis = built_in_dense_model().basis();
    change(basis);
    return cause_of([&] { return Model(basis); });
  };
  CHECK(after([](LearnedBasis&) {}) == std::nullopt);
  CHECK(after([](LearnedBasis& basis) { basis = {}; }) == Cause::corrupt);
  CHECK(after([](LearnedBasis& basis) { basis.statistics.clear(); }) == Cause::corrupt);
  CHECK(after([](LearnedBasis& basis) { basis.mixing.resize(3, 3); }) == Cause::corrupt);
  CHECK(after([](LearnedBasis& basis) { basis.mixing *= 1e30F; }) == Cause::corrupt);
}

TEST_CASE("Kong2004 keeps a model that it was made with") {
  Kong2004 fitted({.sample_rate = 16000});
  fitted.fit(noisy_speech(1));
  Kong2004 given(fitted.model(), {.sample_rate = 16000});
  given.enhance(white_noise(9000, 1));
  CHECK(model_to_bytes(given.model()) == model_to_bytes(fitted.model()));
  fitted.enhance(white_noise(9000, 1));
  CHECK(model_to_bytes(given.model()) != model_to_bytes(fitted.model()));
}

TEST_CASE("a model that does not fit is refused as mismatched") {
  CHECK(cause_of([] { LightEnhancer(built_in_dense_model(), {.sample_rate = 16000}); }) ==
        Cause::mismatched);
  CHECK(cause_of([] { Hong2004(built_in_model(), {.sample_rate = 16000}); }) == Cause::mismatched);
  CHECK(cause_of([] { Kong2004(built_in_dense_model(), {.sample_rate = 16000}); }) ==
        Cause::mismatched);
  CHECK_THROWS_WITH(Hong2004({.sample_rate = 48000}), doctest::Contains("only 16000 Hz"));
}

TEST_CASE("an embedded model's name must be an identifier") {
  const Model model = model_from_bytes(version_1_file());
  CHECK(model_to_header(model, "mine_2").contains("mine_2[] = {\n67,76,65,"));
  for (const char* name : {"", "2nd", "a b", "a;int b"}) {
    CHECK_THROWS_AS(model_to_header(model, name), std::invalid_argument);
  }
}

}  // namespace clarica::test
