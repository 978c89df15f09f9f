#include "transform/picture/scalogram_picture.h"

#include <algorithm>
#include <cmath>

#include "core/axis_ticks.h"
#include "core/wording.h"
#include "transform/picture/colour_map.h"

namespace wavebench {
namespace {

constexpr Colour paper{255, 255, 255};
constexpr Colour ink{30, 30, 30};
constexpr Box bar_box{plot_box.right() + 24, plot_box.top, 24, plot_box.height};
constexpr int picture_width = bar_box.right() + 132;
constexpr int picture_height = plot_box.bottom() + 76;
constexpr double number_size = 15;
constexpr double label_size = 18;
constexpr int tick_length = 6;
constexpr int label_gap = 8;
constexpr int most_ticks = 11;

// Values of TextStyle::anchor.
constexpr double from_left = 0;
constexpr double centred = 0.5;
constexpr double from_right = 1;

void draw_frame(Image& image, const Box& box) {
  image.fill({box.left - 1, box.top - 1, box.width + 2, box.height + 2}, ink);
}

/// Greys and hatches a pixel, so that it looks doubtful and can still be read.
Colour veiled(Colour colour, int x, int y) {
  constexpr int hatch_period = 10;
  constexpr double opacity = 0.6;
  const double veil = (x + y) % hatch_period == 0 ? 255 : 120;
  for (std::uint8_t& part : colour)
    part = static_cast<std::uint8_t>(std::lround(part + opacity * (veil - part)));
  return colour;
}

/// From a magnitude to a colour.
struct ColourScale {
  bool is_decibels;
  ColourRange range;

  double value_of(double magnitude) const { return is_decibels ? 20 * std::log10(magnitude) : magnitude; }
  /// 0 for the darkest colour and 1 for the brightest.
  double share_of(double value) const { return (value - range.low) / (range.high - range.low); }
};

void draw_magnitudes(Image& image, const Scalogram& scalogram, const std::vector<double>& cone,
                     const ColourScale& colours) {
  draw_frame(image, plot_box);
  std::vector<Colour> palette(1024);
  const auto steps = static_cast<double>(palette.size() - 1);
  for (std::size_t i = 0; i < palette.size(); ++i) palette[i] = colour_of(static_cast<double>(i) / steps);
  image.paint(plot_box, [&](int x, int y) {
    const double share = std::clamp(colours.share_of(colours.value_of(scalogram.at(x, y))), 0.0, 1.0);
    const Colour colour = palette[static_cast<std::size_t>(std::lround(share * steps))];
    const double from_end = std::min(x, plot_box.width - 1 - x) + 0.5;
    return from_end < cone[static_cast<std::size_t>(y)] ? veiled(colour, x, y) : colour;
  });
}

/// For each row of pixels, how many at either end lie in the cone of influence.
std::vector<double> cone_widths(const Scalogram& scalogram, const TransformRecord& record) {
  const std::vector<double> reaches = record.cone_of_influence();
  const std::vector<double> frequencies = record.frequencies();
  const double duration = static_cast<double>(record.plan.samples) / record.rate();
  std::vector<double> widths;
  for (int y = 0; y < plot_box.height; ++y) {
    const auto mask = static_cast<std::size_t>(scalogram.mask_at(y));
    const double level = std::lerp(scalogram.top(), scalogram.bottom(), (y + 0.5) / plot_box.height);
    // The reach is inverse to the frequency, between the rows too.
    const double reach =
        reaches[mask] * (record.spec ? frequencies[mask] / scalogram.frequency_at(level) : 1);
    widths.push_back(std::min(reach / duration, 0.5) * plot_box.width);
  }
  return widths;
}

/// The magnitude of the brightest colour. The step from zero to a signal's mean makes the ends far larger
/// than all else, so it is taken from well inside the cone, unless next to nothing is there.
double full_scale_of(const Scalogram& scalogram, const std::vector<double>& cone) {
  constexpr double cone_margin = 2;
  constexpr double least_share = 0.05;
  double inside = 0;
  for (int y = 0; y < plot_box.height; ++y) {
    const auto margin = static_cast<int>(cone_margin * cone[static_cast<std::size_t>(y)]);
    for (int x = margin; x < plot_box.width - margin; ++x) inside = std::max(inside, scalogram.at(x, y));
  }
  const double largest = scalogram.largest();
  if (largest == 0) return 1;
  return inside == 0 ? largest : std::max(inside, least_share * largest);
}

ColourScale colours_for(const PictureOptions& options, double full_scale) {
  constexpr double usual_decibels = 60;  // From the loudest sound of speech to its background.
  ColourScale colours{options.decibels, {}};
  const double high = colours.value_of(full_scale);
  colours.range = options.range.value_or(ColourRange{options.decibels ? high - usual_decibels : 0, high});
  return colours;
}

void draw_cone_edges(Image& image, const std::vector<double>& widths) {
  std::vector<Stroke> edges;
  for (int row = 1; row < plot_box.height; ++row) {
    const double width = widths[static_cast<std::size_t>(row)];
    const int y = plot_box.top + row;
    const double above = widths[static_cast<std::size_t>(row - 1)];
    if (std::min(above, width) < 1 || 2 * std::min(above, width) >= plot_box.width) continue;
    edges.push_back({{plot_box.left + above, y - 0.5}, {plot_box.left + width, y + 0.5}});
    edges.push_back({{plot_box.right() - above, y - 0.5}, {plot_box.right() - width, y + 0.5}});
  }
  image.draw(edges, 1.2, paper);
}

void draw_time_axis(Image& image, const TransformRecord& record, const TimeScale& scale) {
  const auto samples = static_cast<double>(record.plan.samples);
  const double rate = scale.rate * static_cast<double>(record.oversample);
  // A date's year and the rate of its steps are a little off whole numbers.
  const double least_step = 0.99 / rate;
  for (const double time : linear_ticks(scale.start - 0.49 / rate, scale.start + (samples - 0.5) / rate,
                                        most_ticks, least_step)) {
    const double x = plot_box.left + ((time - scale.start) * rate + 0.5) / samples * plot_box.width;
    image.fill({static_cast<int>(x), plot_box.bottom(), 1, tick_length + 1}, ink);
    image.write(tick_label(time), {x, plot_box.bottom() + 20.0}, {number_size, centred}, ink);
  }
  image.write("Time (" + plural_of(scale.unit) + (scale.origin.empty() ? "" : " from " + scale.origin) + ")",
              {plot_box.left + plot_box.width / 2.0, plot_box.bottom() + 52.0}, {label_size, centred}, ink);
}

struct Tick {
  double value;
  double y;  ///< Below the top of the plot.
};

/// Beside `edge`, on its left (side -1) or right (side 1).
void draw_vertical_axis(Image& image, const std::vector<Tick>& ticks, std::string_view label, int edge,
                        int side) {
  const double text_x = edge + side * (tick_length + label_gap);
  double widest = 0;
  for (const Tick& tick : ticks) {
    const double y = plot_box.top + tick.y;
    image.fill({side < 0 ? edge - tick_length - 1 : edge, static_cast<int>(y), tick_length + 1, 1}, ink);
    const TextStyle style{number_size, side < 0 ? from_right : from_left};
    widest = std::max(widest, image.write(tick_label(tick.value), {text_x, y}, style, ink));
  }
  constexpr double margin = 12;
  const double x = std::clamp(text_x + side * (widest + 24), margin, picture_width - margin);
  image.write(label, {x, plot_box.top + plot_box.height / 2.0}, {label_size, centred, true}, ink);
}

void draw_frequency_axis(Image& image, const Scalogram& scalogram, const TransformRecord& record,
                         const TimeScale& scale) {
  std::vector<Tick> ticks;
  if (!record.spec) {
    for (const double row : linear_ticks(0, -scalogram.bottom(), most_ticks, 1))
      ticks.push_back({row, scalogram.y_of(-row)});
    return draw_vertical_axis(image, ticks, "Mask", plot_box.left, -1);
  }
  const bool periods = record.picture.periods;
  const double factor =
      scale.rate / record.sample_rate.value_or(1);  // From the record's frequencies to the axis's.
  const auto value_at = [&](double level) {
    return std::pow(scalogram.frequency_at(level) * factor, periods ? -1 : 1);
  };
  const auto [low, high] = std::minmax({value_at(scalogram.bottom()), value_at(scalogram.top())});
  for (const double value :
       scalogram.is_linear() ? linear_ticks(low, high, most_ticks) : log_ticks(low, high, most_ticks))
    ticks.push_back({value, scalogram.y_of(scalogram.level_of((periods ? 1 / value : value) / factor))});
  const std::string label =
      periods ? "Period (" + plural_of(scale.unit) : "Frequency (" + frequency_unit(scale.unit);
  const char* side =
      record.shows_negative_frequencies() ? (periods ? ", of negative frequencies" : ", negative") : "";
  draw_vertical_axis(image, ticks, label + ")" + side, plot_box.left, -1);
}

/// The usual sign that larger values share the last colour.
void draw_arrow_head(Image& image) {
  constexpr double half = bar_box.width / 2.0 + 0.5;
  constexpr Point tip{bar_box.left - 0.5 + half, bar_box.top - 1 - half};
  const Stroke outline{{tip.x - half, tip.y + half}, tip, {tip.x + half, tip.y + half}};
  image.fill_polygon(outline, colour_of(1));
  image.draw({outline}, 1, ink);
}

void draw_colour_bar(Image& image, const ColourScale& colours) {
  draw_frame(image, bar_box);
  for (int y = 0; y < bar_box.height; ++y)
    image.fill({bar_box.left, bar_box.top + y, bar_box.width, 1}, colour_of(1 - (y + 0.5) / bar_box.height));
  std::vector<Tick> ticks;
  for (const double value : linear_ticks(colours.range.low, colours.range.high, most_ticks))
    ticks.push_back({value, (1 - colours.share_of(value)) * bar_box.height});
  draw_vertical_axis(image, ticks, colours.is_decibels ? "Magnitude (dB)" : "Magnitude", bar_box.right(), 1);
}

void draw_heading(Image& image, const TransformRecord& record) {
  constexpr double y = plot_box.top / 2.0;
  const std::string count =
      count_text(static_cast<std::size_t>(record.plan.bank.size()), record.spec ? "scale" : "mask");
  std::string title = record.spec ? record.spec->wavelet.name() + " wavelet, " + count + ", " +
                                        std::string(to_string(record.spec->recipe)) + " masks"
                                  : count + " from a file";
  const Preparation& how = record.preparation;
  if (how.detrend != Detrend::none)
    title += how.detrend == Detrend::mean ? ", mean removed" : ", trend removed";
  if (how.edges != EdgeRule::zeros) title += ", edges: " + std::string(to_string(how.edges));
  if (how.conjugate) title += ", conjugated";
  constexpr double room = 88;  // Characters of the usual size, before the key.
  image.write(title, {plot_box.left, y},
              {label_size * std::min(1.0, room / static_cast<double>(title.size())), from_left}, ink);

  const double width =
      image.write("cone of influence", {plot_box.right(), y}, {number_size, from_right}, ink);
  const Box key{plot_box.right() - static_cast<int>(width) - 40, static_cast<int>(y) - 8, 30, 18};
  draw_frame(image, key);
  image.paint(key, [](int column, int row) { return veiled(colour_of(0), column, row); });
}

}  // namespace

Image draw_scalogram(const Scalogram& scalogram, const TransformRecord& record) {
  Image image(picture_width, picture_height, paper);
  const std::vector<double> cone = cone_widths(scalogram, record);
  const ColourScale colours = colours_for(record.picture, full_scale_of(scalogram, cone));
  const TimeScale time =
      time_scale(record.sample_rate, record.time_unit, record.times, record.plan.samples / record.oversample);
  draw_magnitudes(image, scalogram, cone, colours);
  draw_cone_edges(image, cone);
  draw_time_axis(image, record, time);
  draw_frequency_axis(image, scalogram, record, time);
  draw_colour_bar(image, colours);
  if (colours.value_of(scalogram.largest()) > colours.range.high) draw_arrow_head(image);
  draw_heading(image, record);
  return image;
}

}  // namespace wavebench
