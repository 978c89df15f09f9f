#include "transform/picture/image.h"

#include <cairo.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>

#include "core/error.h"
#include "core/text.h"

namespace wavebench {
namespace {

constexpr const char* font_family = "DejaVu Sans";  // Fontconfig takes the nearest font if it is missing.
constexpr double digit_height = 0.73;               // As a share of the font's size.

using Pixels = std::vector<std::uint32_t>;
template <class T>
using CairoPointer = std::unique_ptr<T, void (*)(T*)>;

std::uint32_t packed(Colour colour) {
  return std::uint32_t{colour[0]} << 16 | std::uint32_t{colour[1]} << 8 | colour[2];
}

void check_cairo(cairo_status_t status) {
  if (status != CAIRO_STATUS_SUCCESS)
    throw Error(std::string("Cairo could not make the picture: ") + cairo_status_to_string(status));
}

CairoPointer<cairo_surface_t> surface_over(Pixels& pixels, int width) {
  return {
      cairo_image_surface_create_for_data(reinterpret_cast<unsigned char*>(pixels.data()), CAIRO_FORMAT_RGB24,
                                          width, static_cast<int>(std::ssize(pixels) / width), 4 * width),
      cairo_surface_destroy};
}

void draw_on(Pixels& pixels, int width, Colour colour, const std::function<void(cairo_t*)>& drawing) {
  const CairoPointer<cairo_t> cairo(cairo_create(surface_over(pixels, width).get()), cairo_destroy);
  cairo_set_source_rgb(cairo.get(), colour[0] / 255.0, colour[1] / 255.0, colour[2] / 255.0);
  drawing(cairo.get());
  check_cairo(cairo_status(cairo.get()));
}

void set_font(cairo_t* cairo, double size) {
  // A desktop's settings may ask for coloured edges, which suit one screen only.
  const CairoPointer<cairo_font_options_t> options(cairo_font_options_create(), cairo_font_options_destroy);
  cairo_font_options_set_antialias(options.get(), CAIRO_ANTIALIAS_GRAY);
  cairo_set_font_options(cairo, options.get());
  cairo_select_font_face(cairo, font_family, CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size(cairo, size);
}

/// Cairo gives up the whole picture at bytes that are not UTF-8, and at Unicode's noncharacters too.
std::string drawable(std::string_view text) {
  const std::string escaped = escape_controls(text);
  std::string line;
  for (std::string_view rest = escaped; !rest.empty();) {
    const auto [code, bytes] = first_character(rest);
    const bool is_noncharacter = (code & 0xfffe) == 0xfffe || (code >= 0xfdd0 && code <= 0xfdef);
    line += is_noncharacter ? "\ufffd" : rest.substr(0, bytes);
    rest.remove_prefix(bytes);
  }
  return line;
}

void add_path(cairo_t* cairo, const Stroke& stroke) {
  cairo_new_sub_path(cairo);
  for (const Point& point : stroke) cairo_line_to(cairo, point.x, point.y);
}

cairo_status_t append_bytes(void* bytes, const unsigned char* data, unsigned int size) noexcept {
  try {
    static_cast<std::string*>(bytes)->append(reinterpret_cast<const char*>(data), size);
    return CAIRO_STATUS_SUCCESS;
  } catch (const std::bad_alloc&) {
    return CAIRO_STATUS_NO_MEMORY;
  }
}

}  // namespace

Image::Image(int width, int height, Colour background)
    : width_(width), pixels_(index(0, height), packed(background)) {}

Colour Image::pixel(int x, int y) const {
  const auto byte = [&](int shift) { return static_cast<std::uint8_t>(pixels_[index(x, y)] >> shift); };
  return {byte(16), byte(8), byte(0)};
}

std::string Image::png() const {
  std::string bytes;
  // Cairo only reads this surface.
  check_cairo(cairo_surface_write_to_png_stream(surface_over(const_cast<Pixels&>(pixels_), width_).get(),
                                                append_bytes, &bytes));
  return bytes;
}

void Image::paint(const Box& box, const std::function<Colour(int, int)>& colour_at) {
  for (int y = std::max(box.top, 0); y < box.bottom() && index(0, y) < pixels_.size(); ++y) {
    for (int x = std::max(box.left, 0); x < std::min(box.right(), width_); ++x)
      pixels_[index(x, y)] = packed(colour_at(x - box.left, y - box.top));
  }
}

void Image::fill(const Box& box, Colour colour) {
  paint(box, [colour](int, int) { return colour; });
}

void Image::fill_polygon(const Stroke& outline, Colour colour) {
  draw_on(pixels_, width_, colour, [&](cairo_t* cairo) {
    add_path(cairo, outline);
    cairo_fill(cairo);
  });
}

void Image::draw(const std::vector<Stroke>& strokes, double thickness, Colour colour) {
  draw_on(pixels_, width_, colour, [&](cairo_t* cairo) {
    for (const Stroke& stroke : strokes) add_path(cairo, stroke);
    cairo_set_line_width(cairo, thickness);
    cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
    cairo_stroke(cairo);
  });
}

double Image::write(std::string_view text, Point place, TextStyle style, Colour colour) {
  const std::string line = drawable(text);
  cairo_text_extents_t extents{};
  draw_on(pixels_, width_, colour, [&](cairo_t* cairo) {
    // Whole pixels keep the letters sharp.
    cairo_translate(cairo, std::floor(place.x), std::floor(place.y));
    if (style.upwards) cairo_rotate(cairo, -std::numbers::pi / 2);
    set_font(cairo, style.size);
    cairo_text_extents(cairo, line.c_str(), &extents);
    cairo_move_to(cairo, -std::round(style.anchor * extents.x_advance),
                  std::ceil(digit_height * style.size / 2));
    cairo_show_text(cairo, line.c_str());
  });
  return extents.x_advance;
}

}  // namespace wavebench
