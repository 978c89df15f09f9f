#include "transform/picture/image.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace wavebench {
namespace {

/// How much of each pixel, by row and column, a drawing covers. Joints must not be painted twice.
using Coverage = std::map<std::pair<int, int>, double>;

double distance_to_segment(Point p, Point from, Point to) {
  const double dx = to.x - from.x;
  const double dy = to.y - from.y;
  const double along = ((p.x - from.x) * dx + (p.y - from.y) * dy) / std::max(dx * dx + dy * dy, 1e-12);
  const double share = std::clamp(along, 0.0, 1.0);
  return std::hypot(p.x - from.x - share * dx, p.y - from.y - share * dy);
}

void cover(Point from, Point to, double thickness, Coverage& coverage) {
  const double reach = thickness / 2 + 0.5;
  const auto first = [&](double a, double b) { return static_cast<int>(std::floor(std::min(a, b) - reach)); };
  for (int y = first(from.y, to.y); y <= std::max(from.y, to.y) + reach; ++y) {
    for (int x = first(from.x, to.x); x <= std::max(from.x, to.x) + reach; ++x) {
      const double share = std::min(reach - distance_to_segment({x + 0.5, y + 0.5}, from, to), 1.0);
      if (share <= 0) continue;
      double& covered = coverage[{y, x}];
      covered = std::max(covered, share);
    }
  }
}

}  // namespace

Image::Image(int width, int height, Colour background)
    : width_(width),
      height_(height),
      pixels_(static_cast<std::size_t>(width) * static_cast<std::size_t>(height), background) {}

void Image::blend(int x, int y, Colour colour, double opacity) {
  if (x < 0 || x >= width_ || y < 0 || y >= height_) return;
  Colour& pixel = pixels_[static_cast<std::size_t>(std::int64_t{y} * width_ + x)];
  for (std::size_t i = 0; i < pixel.size(); ++i)
    pixel[i] = static_cast<std::uint8_t>(std::lround(pixel[i] + opacity * (colour[i] - pixel[i])));
}

void Image::fill(const Box& box, Colour colour) {
  for (int y = box.top; y < box.bottom(); ++y) {
    for (int x = box.left; x < box.right(); ++x) blend(x, y, colour);
  }
}

void Image::draw(const std::vector<Stroke>& strokes, double thickness, Colour colour) {
  Coverage coverage;
  for (const Stroke& stroke : strokes) {
    for (std::size_t i = 1; i < stroke.size(); ++i) cover(stroke[i - 1], stroke[i], thickness, coverage);
  }
  for (const auto& [place, share] : coverage) blend(place.second, place.first, colour, share);
}

}  // namespace wavebench
