// An RGB picture, and the little that a plot needs to draw on one. Cairo draws it and writes the PNG. x runs
// right and y down, in pixels.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace wavebench {

using Colour = std::array<std::uint8_t, 3>;

struct Point {
  double x = 0;
  double y = 0;
};

using Stroke = std::vector<Point>;

struct Box {
  int left = 0;
  int top = 0;
  int width = 0;
  int height = 0;

  constexpr int right() const { return left + width; }
  constexpr int bottom() const { return top + height; }
};

struct TextStyle {
  double size = 0;    ///< Of the font, in pixels.
  double anchor = 0;  ///< Which part of the text lies at its place, as a share of its width.
  bool upwards = false;
};

/// What is drawn beyond its edges is cut off. A failure of Cairo's is an Error.
class Image {
 public:
  Image(int width, int height, Colour background);

  Colour pixel(int x, int y) const;
  /// The bytes of a PNG file.
  std::string png() const;

  /// Gives each pixel of `box` its own colour. x and y count from the corner of the box.
  void paint(const Box& box, const std::function<Colour(int x, int y)>& colour_at);
  void fill(const Box& box, Colour colour);
  void fill_polygon(const Stroke& outline, Colour colour);
  /// Smooth lines with round ends.
  void draw(const std::vector<Stroke>& strokes, double thickness, Colour colour);
  /// One line of text, with `place` halfway up its digits. Returns its width. Bytes that are not UTF-8 show
  /// as in messages, like \xe9. On a machine with no fonts, Cairo uses one of its own, which has only ASCII.
  double write(std::string_view text, Point place, TextStyle style, Colour colour);

 private:
  std::size_t index(int x, int y) const { return static_cast<std::size_t>(std::int64_t{y} * width_ + x); }

  int width_;
  std::vector<std::uint32_t> pixels_;  ///< Row after row from the top, as CAIRO_FORMAT_RGB24.
};

}  // namespace wavebench
