#include "transform/picture/colour_map.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace wavebench {
namespace {

using Triple = std::array<double, 3>;
using Matrix = std::array<Triple, 3>;

// The definition of Bjorn Ottosson's Oklab, a space in which distance follows perceived difference.
constexpr Matrix cones_of_oklab{
    {{1, 0.3963377774, 0.2158037573}, {1, -0.1055613458, -0.0638541728}, {1, -0.0894841775, -1.2914855480}}};
constexpr Matrix rgb_of_cones{{{4.0767416621, -3.3077115913, 0.2309699292},
                               {-1.2684380046, 2.6097574011, -0.3413193965},
                               {-0.0041960863, -0.7034186147, 1.7076147010}}};

// The map is an arc of a circle in Oklab's colour plane, walked at even speed while lightness rises evenly.
// The circle lies towards yellow, where sRGB has most room at high lightness.
constexpr double darkest = 0.25;
constexpr double lightest = 0.92;
constexpr Point hue_centre{0.022, 0.052};
constexpr double radius = 0.138;
constexpr double first_degrees = 283;
constexpr double last_degrees = 117;

Triple times(const Matrix& matrix, const Triple& vector) {
  Triple product{};
  for (std::size_t i = 0; i < 3; ++i)
    product[i] = matrix[i][0] * vector[0] + matrix[i][1] * vector[1] + matrix[i][2] * vector[2];
  return product;
}

std::uint8_t srgb_of(double linear) {
  const double value = linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
  return static_cast<std::uint8_t>(std::lround(255 * std::clamp(value, 0.0, 1.0)));
}

}  // namespace

Colour colour_of(double share) {
  const double angle = std::lerp(first_degrees, last_degrees, share) * std::numbers::pi / 180;
  Triple cones =
      times(cones_of_oklab, {std::lerp(darkest, lightest, share), hue_centre.x + radius * std::cos(angle),
                             hue_centre.y + radius * std::sin(angle)});
  for (double& cone : cones) cone = cone * cone * cone;
  const Triple linear = times(rgb_of_cones, cones);
  return {srgb_of(linear[0]), srgb_of(linear[1]), srgb_of(linear[2])};
}

}  // namespace wavebench
