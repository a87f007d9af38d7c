#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace clarica::cli {

enum class ImageFormat : std::uint8_t { png, jpeg };

/// Red, green and blue.
using Colour = std::array<std::uint8_t, 3>;

/// An image to draw on, white at first. The origin is at the top left.
class Canvas {
 public:
  Canvas(int width, int height);

  /// What falls outside the image is left out.
  void fill(int x, int y, int width, int height, Colour colour);

  /// Writes printable ASCII in black, centred on `y`. An `anchor` of 0, 0.5 or 1 puts its start,
  /// middle or end at `x`.
  void write(std::string text, int x, int y, float anchor);

  /// The bytes of an image file.
  [[nodiscard]] std::string encode(ImageFormat format) const;

 private:
  int width_;
  int height_;
  std::vector<Colour> pixels_;
};

}  // namespace clarica::cli
