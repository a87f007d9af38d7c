#include "plot/picture.hpp"

#include <algorithm>
#include <cmath>

#include "plot/ticks.hpp"
#include "text.hpp"

namespace clarica::cli {
namespace {

constexpr int panel_left = 90;
constexpr int panel_width = 1000;
constexpr int panel_height = Spectrogram::rows;
constexpr int title_height = 40;
constexpr double shown_range_db = 80;

double decibels(float power) { return 10 * std::log10(power + 1e-20); }

int along(double share, int length) { return static_cast<int>(std::lround(share * (length - 1))); }

/// From black at 0 to pale yellow at 1, ever lighter, so that it reads in grey too.
Colour heat(double share) {
  constexpr auto stops = std::to_array<Colour>(
      {{0, 0, 8}, {60, 16, 110}, {170, 45, 110}, {245, 125, 40}, {255, 250, 190}});
  const double place = std::clamp(share, 0.0, 0.9999) * (stops.size() - 1);
  const auto stop = static_cast<std::size_t>(place);
  Colour colour{};
  for (std::size_t i = 0; i < colour.size(); ++i) {
    colour[i] = static_cast<std::uint8_t>(
        std::lerp(stops[stop][i], stops[stop + 1][i], place - std::floor(place)));
  }
  return colour;
}

double loudest_db(const Spectrogram& spectrogram) {
  float loudest = 0;
  for (int x = 0; x < panel_width; ++x) {
    for (int y = 0; y < panel_height; ++y) {
      loudest = std::max(loudest, spectrogram.power(x, panel_width, y));
    }
  }
  return loudest > 0 ? decibels(loudest) : 0;
}

void draw_panel(Canvas& canvas, const Spectrogram& spectrogram, const std::string& title,
                int bottom, double floor_db) {
  canvas.write(title, panel_left, bottom - panel_height - 16, 0);
  for (int x = 0; x < panel_width; ++x) {
    for (int y = 0; y < panel_height; ++y) {
      const double level = decibels(spectrogram.power(x, panel_width, y));
      canvas.fill(panel_left + x, bottom - 1 - y, 1, 1, heat((level - floor_db) / shown_range_db));
    }
  }
  for (const double hertz : {0, 50, 100, 200, 500, 1000, 2000, 4000, 8000, 16000, 32000, 64000}) {
    if (2 * hertz > spectrogram.sample_rate()) break;
    const int y = bottom - 1 - along(spectrogram.height_of(hertz), panel_height);
    canvas.fill(panel_left - 5, y, 5, 1, {});
    canvas.write(hertz < 1000 ? brief(hertz) + " Hz" : brief(hertz / 1000) + " kHz", panel_left - 9,
                 y, 1);
  }
}

void draw_time_axis(Canvas& canvas, double seconds, int panels_bottom) {
  const bool in_minutes = seconds > 600;
  const double length = std::max(in_minutes ? seconds / 60 : seconds, 1e-3);
  for (const double time : axis_ticks(0, length, 10)) {
    const int x = panel_left + along(time / length, panel_width);
    canvas.fill(x, panels_bottom, 1, 5, {});
    canvas.write(brief(time) + (in_minutes ? " min" : " s"), x, panels_bottom + 20, 0.5F);
  }
}

void draw_colour_scale(Canvas& canvas, double floor_db, int panels_bottom) {
  constexpr int left = panel_left + panel_width + 20;
  const int height = panels_bottom - title_height;
  for (int y = 0; y < height; ++y) {
    canvas.fill(left, panels_bottom - 1 - y, 16, 1, heat(static_cast<double>(y) / height));
  }
  for (const double level : axis_ticks(floor_db, floor_db + shown_range_db, 8)) {
    const int y = panels_bottom - 1 - along((level - floor_db) / shown_range_db, height);
    canvas.write(brief(level) + " dB", left + 24, y, 0);
  }
}

std::string draw_panels(std::initializer_list<std::pair<const char*, const Spectrogram*>> panels,
                        const Spectrogram& reference, ImageFormat format) {
  constexpr int step = title_height + panel_height;
  Canvas canvas(panel_left + panel_width + 140, static_cast<int>(panels.size()) * step + 44);
  const double floor_db = loudest_db(reference) - shown_range_db;
  int bottom = 0;
  for (const auto& [title, spectrogram] : panels)
    draw_panel(canvas, *spectrogram, title, bottom += step, floor_db);
  draw_time_axis(canvas, reference.seconds(), bottom);
  draw_colour_scale(canvas, floor_db, bottom);
  return canvas.encode(format);
}

}  // namespace

std::string draw_before_and_after(const Spectrogram& before, const Spectrogram& after) {
  return draw_panels({{"Before", &before}, {"After", &after}}, before, ImageFormat::png);
}

std::string draw_alone(const Spectrogram& spectrogram, const Spectrogram& reference) {
  return draw_panels({{"", &spectrogram}}, reference, ImageFormat::jpeg);
}

}  // namespace clarica::cli
