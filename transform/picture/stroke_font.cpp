#include "transform/picture/stroke_font.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/text.h"

namespace wavebench {
namespace {

// y runs up from the baseline: a small letter is 7 high, a digit 10, and a descender reaches -3.
constexpr double digit_height = 10;
constexpr double gap_between_glyphs = 2.5;
constexpr double space_width = 2.5;
constexpr int segments_in_an_arc = 24;

/// Strokes are parted by ';' and their pieces by ','. A piece is a point, "x y", or part of an ellipse,
/// "x y radius_x radius_y from_degrees to_degrees".
struct Glyph {
  char character;
  double width;
  std::string_view outline;
};

constexpr Glyph glyphs[] = {
    {'0', 5.6, "2.8 6.2 2.8 3.8 0 180, 2.8 3.8 2.8 3.8 180 360, 5.6 6.2"},
    {'1', 5.6, "0.7 8.3, 3 10, 3 0; 0.6 0, 5.4 0"},
    {'2', 5.6, "2.7 7.3 2.7 2.7 160 -38, 0 0, 5.6 0"},
    {'3', 5.6, "2.7 7.6 2.6 2.4 150 -90, 2 5.2, 2.7 2.6 2.9 2.6 90 -155"},
    {'4', 5.6, "4.4 0, 4.4 10, -0.2 2.9, 6 2.9"},
    {'5', 5.6, "5.1 10, 0.8 10, 2.5 3.2 3.1 3.2 130 -143"},
    {'6', 5.6, "2.8 3.1 2.8 3.1 180 540, 3.6 5 3.6 5 180 68"},
    {'7', 5.6, "0 10, 5.6 10, 1.8 0"},
    {'8', 5.6, "2.8 7.7 2.5 2.3 0 360; 2.8 2.7 2.8 2.7 0 360"},
    {'9', 5.6, "2.8 6.9 2.8 3.1 0 360, 2 5 3.6 5 0 -112"},
    {'a', 5, "2.6 5 2.4 2 145 0, 5 0; 5 4, 2.4 2 2.4 2 90 300, 5 1.4"},
    {'b', 5.4, "0 10, 0 0; 2.7 3.5 2.7 3.5 0 360"},
    {'c', 4.8, "3 3.5 3 3.5 52 308"},
    {'d', 5.4, "5.4 10, 5.4 0; 2.7 3.5 2.7 3.5 0 360"},
    {'e', 5.4, "0 3.7, 2.8 3.5 2.8 3.5 3 315"},
    {'f', 3.3, "3.2 8.2 2 1.8 70 180, 1.2 0; -0.3 7, 3.5 7"},
    {'g', 5.4, "2.7 3.6 2.7 3.4 0 360; 5.4 7, 2.7 -0.5 2.7 2.5 0 -145"},
    {'h', 5, "0 10, 0 0; 2.5 4.4 2.5 2.6 180 0, 5 0"},
    {'i', 0.4, "0.2 7, 0.2 0; 0.2 9.5, 0.2 9.9"},
    {'j', 1, "0.8 7, -0.6 -1.4 1.4 1.6 0 -100; 0.8 9.5, 0.8 9.9"},
    {'k', 4.6, "0 10, 0 0; 4.4 7, 0 2.8; 1.3 4, 4.8 0"},
    {'l', 0.4, "0.2 10, 0.2 0"},
    {'m', 8.4, "0 7, 0 0; 2.1 4.6 2.1 2.4 180 0, 4.2 0; 6.3 4.6 2.1 2.4 180 0, 8.4 0"},
    {'n', 5, "0 7, 0 0; 2.5 4.4 2.5 2.6 180 0, 5 0"},
    {'o', 5.6, "2.8 3.5 2.8 3.5 0 360"},
    {'p', 5.4, "0 7, 0 -3; 2.7 3.5 2.7 3.5 0 360"},
    {'q', 5.4, "5.4 7, 5.4 -3; 2.7 3.5 2.7 3.5 0 360"},
    {'r', 3, "0 7, 0 0; 2.8 4 2.8 3 180 78"},
    {'s', 4.6, "2.3 5.3 2.2 1.7 35 245, 2.3 1.8 2.3 1.8 70 -155"},
    {'t', 3.5, "1 9.2, 2.8 1.8 1.8 1.8 180 295; -0.3 7, 3.5 7"},
    {'u', 5, "0 7, 2.5 2.6 2.5 2.6 180 360; 5 7, 5 0"},
    {'v', 5, "-0.2 7, 2.5 0, 5.2 7"},
    {'w', 8, "-0.2 7, 1.9 0, 4 6.6, 6.1 0, 8.2 7"},
    {'x', 5, "0 7, 5 0; 5 7, 0 0"},
    {'y', 5, "-0.2 7, 2.6 0; 5.2 7, 2 -1.7, 1.3 -2.7, 0.2 -3"},
    {'z', 4.8, "0.1 7, 4.8 7, 0 0, 4.9 0"},
    {'E', 5.4, "5.4 10, 0 10, 0 0, 5.4 0; 0 5.2, 5 5.2"},
    {'F', 4.8, "5.2 10, 0 10, 0 0; 0 5.2, 4.6 5.2"},
    {'H', 6.2, "0 10, 0 0; 6.2 10, 6.2 0; 0 5.2, 6.2 5.2"},
    {'M', 8, "0 0, 0 10, 4 2, 8 10, 8 0"},
    {'T', 6, "-0.3 10, 6.5 10; 3.1 10, 3.1 0"},
    {'.', 0.8, "0.4 0.25 0.25 0.25 0 360"},
    {',', 0.8, "0.7 0.5, 0 -1.7"},
    {':', 0.8, "0.4 0.25 0.25 0.25 0 360; 0.4 6.4 0.25 0.25 0 360"},
    {'-', 3.4, "0 4, 3.4 4"},
    {'+', 5.6, "0 4.4, 5.6 4.4; 2.8 1.6, 2.8 7.2"},
    {'/', 3.4, "0 -1, 3.4 10"},
    {'(', 2.2, "6 4.2 6 8.5 130 230"},
    {')', 2.2, "-3.8 4.2 6 8.5 50 -50"}};

void add_piece(std::string_view piece, Stroke& stroke) {
  std::vector<double> numbers;
  for (const std::string_view word : split(trim(piece), ' '))
    numbers.push_back(parse_number(word).value_or(0));
  if (numbers.size() == 2) return stroke.push_back({numbers[0], numbers[1]});
  for (int step = 0; step <= segments_in_an_arc; ++step) {
    const double degrees = std::lerp(numbers[4], numbers[5], static_cast<double>(step) / segments_in_an_arc);
    const double angle = degrees * std::numbers::pi / 180;
    stroke.push_back({numbers[0] + numbers[2] * std::cos(angle), numbers[1] + numbers[3] * std::sin(angle)});
  }
}

}  // namespace

TextLine set_text(std::string_view text, double height) {
  const double unit = height / digit_height;
  TextLine line;
  double x = 0;
  for (const char character : text) {
    const Glyph* glyph = std::ranges::find(glyphs, character, &Glyph::character);
    if (glyph == std::end(glyphs)) {
      x += (space_width + gap_between_glyphs) * unit;
      continue;
    }
    for (const std::string_view outline : split(glyph->outline, ';')) {
      Stroke& stroke = line.strokes.emplace_back();
      for (const std::string_view piece : split(outline, ',')) add_piece(piece, stroke);
      for (Point& point : stroke) point = {x + point.x * unit, -point.y * unit};
    }
    line.width = x + glyph->width * unit;
    x = line.width + gap_between_glyphs * unit;
  }
  return line;
}

}  // namespace wavebench
