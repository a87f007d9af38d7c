#include "plot/canvas.hpp"

#include <stb_easy_font.h>
#include <stb_image_write.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace clarica::cli {

Canvas::Canvas(int width, int height)
    : width_(width), height_(height), pixels_(width * height, Colour{255, 255, 255}) {}

void Canvas::fill(int x, int y, int width, int height, Colour colour) {
  for (int row = std::max(y, 0); row < std::min(y + height, height_); ++row) {
    for (int column = std::max(x, 0); column < std::min(x + width, width_); ++column) {
      pixels_[row * width_ + column] = colour;
    }
  }
}

void Canvas::write(std::string text, int x, int y, float anchor) {
  // The font gives each stroke as a rectangle of four corners, clockwise from the top left.
  struct Corner {
    float x;
    float y;
    float z;
    std::uint32_t colour;
  };
  using Stroke = std::array<Corner, 4>;
  const auto scaled = [](float length) { return static_cast<int>(std::lround(2 * length)); };
  std::vector<Stroke> strokes(16 * text.size());
  strokes.resize(stb_easy_font_print(0, 0, text.data(), nullptr, strokes.data(),
                                     static_cast<int>(strokes.size() * sizeof(Stroke))));
  const int left = x - scaled(anchor * static_cast<float>(stb_easy_font_width(text.data())));
  const int top = y - scaled(3.5F);
  for (const Stroke& s : strokes) {
    fill(left + scaled(s[0].x), top + scaled(s[0].y), scaled(s[2].x - s[0].x),
         scaled(s[2].y - s[0].y), {});
  }
}

std::string Canvas::encode(ImageFormat format) const {
  std::string bytes;
  const auto append = [](void* target, void* data, int size) {
    static_cast<std::string*>(target)->append(static_cast<const char*>(data), size);
  };
  const int done =
      format == ImageFormat::png
          ? stbi_write_png_to_func(append, &bytes, width_, height_, 3, pixels_.data(), 0)
          : stbi_write_jpg_to_func(append, &bytes, width_, height_, 3, pixels_.data(), 85);
  if (done == 0) throw std::runtime_error("there is too little memory to encode the image");
  return bytes;
}

}  // namespace clarica::cli
