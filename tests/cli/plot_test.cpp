#include <stb_image.h>

#include <cmath>
#include <numbers>

#include "sandbox.hpp"

namespace clarica::cli_test {
namespace {

/// A plot in shades of grey, in which louder is lighter.
class GreyPlot {
 public:
  explicit GreyPlot(const char* path) {
    int height = 0;
    stbi_uc* const pixels = stbi_load(path, &width_, &height, nullptr, 1);
    REQUIRE(pixels != nullptr);
    pixels_.assign(pixels, pixels + width_ * height);
    stbi_image_free(pixels);
  }

  /// At a share of the length and at a frequency, in panel 0 (before) or 1 (after).
  [[nodiscard]] int at(int panel, double time, double hertz) const {
    const int y =
        360 * (panel + 1) - 1 - static_cast<int>(320 * std::log1p(hertz / 100) / std::log(81));
    return pixels_[y * width_ + 90 + static_cast<int>(1000 * time)];
  }

 private:
  int width_ = 0;
  std::vector<stbi_uc> pixels_;
};

}  // namespace

TEST_CASE_FIXTURE(Sandbox, "the plot shows hum at its time and pitch, and less noise after") {
  // The longer signal makes the spectrogram's columns merge several times.
  for (const std::size_t length : {16000, 1200000}) {
    std::vector<float> signal = hiss(length);
    for (std::size_t n = length * 3 / 4; n < length; ++n) {
      signal[n] += static_cast<float>(0.5 * std::sin(std::numbers::pi * n / 80));
    }
    save("in.wav", {signal});
    succeeds("clarica denoise --force --preset light in.wav out.wav --plot out.png");
    const GreyPlot plot("out.png");
    CHECK(plot.at(0, 0.78, 100) > 230);
    CHECK(plot.at(0, 0.7, 100) < 130);
    CHECK(plot.at(0, 0.78, 200) < 130);
    CHECK(plot.at(1, 0.6, 4000) < plot.at(0, 0.6, 4000) - 10);
  }
  save("in.wav", {});
  succeeds("clarica denoise --force in.wav out.wav --plot out.png");
  CHECK(GreyPlot("out.png").at(0, 0.5, 1000) < 10);
}

}  // namespace clarica::cli_test
