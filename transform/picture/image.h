// An RGB picture, and the little that a plot needs to draw on one. x runs right and y down, in pixels.
#pragma once

#include <array>
#include <cstdint>
#include <span>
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

/// What is drawn beyond its edges is cut off.
class Image {
 public:
  Image(int width, int height, Colour background);

  int width() const { return width_; }
  int height() const { return height_; }
  /// Row after row, from the top.
  std::span<const Colour> pixels() const { return pixels_; }

  void blend(int x, int y, Colour colour, double opacity = 1);
  void fill(const Box& box, Colour colour);
  /// Smooth lines with round ends.
  void draw(const std::vector<Stroke>& strokes, double thickness, Colour colour);

 private:
  int width_;
  int height_;
  std::vector<Colour> pixels_;
};

}  // namespace wavebench
