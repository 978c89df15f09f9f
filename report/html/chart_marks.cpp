#include "report/html/chart_marks.h"

#include <algorithm>

namespace wavebench::page {
namespace {

// As many as assets/page.css and assets/page.html define. The counts share no factor, so the pairs do not
// repeat before the 57th series.
constexpr int colours = 7;
constexpr int markers = 8;

// In percent of the narrowest axis, that of a plot on a phone.
constexpr double tick_letter_width = 3;
constexpr double overhang = 6;  // Into the card's padding.

double half_width(const Tick& tick) { return tick_letter_width * static_cast<double>(tick.label.size()) / 2; }

/// The last tick always has its label.
std::size_t first_label(const std::vector<Tick>& ticks, std::size_t stride) {
  return (ticks.size() + stride - 1) % stride;
}

bool labels_collide(const std::vector<Tick>& ticks, std::size_t stride) {
  for (std::size_t i = first_label(ticks, stride); i + stride < ticks.size(); i += stride) {
    const Tick& next = ticks[i + stride];
    if (next.position - ticks[i].position < half_width(ticks[i]) + half_width(next)) return true;
  }
  return false;
}

/// A label that would stick out of the chart is left out.
bool label_fits(const Tick& tick) {
  return std::min(tick.position, 100 - tick.position) + overhang >= half_width(tick);
}

}  // namespace

std::string style_class(int style) {
  return style == floor_style ? "floor" : "s" + std::to_string(style % colours);
}

Html line_mark(const char* kind, double x1, double y1, double x2, double y2) {
  return element("line", {{"class", kind},
                          {"x1", percentage(x1)},
                          {"y1", percentage(y1)},
                          {"x2", percentage(x2)},
                          {"y2", percentage(y2)}});
}

Html point_mark(int style, double x, double y) {
  const std::string shape = style == floor_style ? "floor" : std::to_string(style % markers);
  return element("use",
                 {{"class", "mark"}, {"href", "#mark-" + shape}, {"x", percentage(x)}, {"y", percentage(y)}});
}

Html text_mark(const std::string& kind, double x, double y, const std::string& text) {
  return element("text", {{"class", kind}, {"x", percentage(x)}, {"y", percentage(y)}}, text);
}

Html style_sample(int style, bool with_line) {
  return element("svg", {{"class", "sample " + style_class(style)}, {"aria-hidden", "true"}},
                 (with_line ? line_mark("join", 0, 50, 100, 50) : Html()) + point_mark(style, 50, 50));
}

Html vertical_grid(const AxisScale& scale) {
  Html lines;
  for (const Tick& tick : scale.ticks()) lines += line_mark("grid", tick.position, 0, tick.position, 100);
  return lines;
}

Html horizontal_axis(const Axis& axis, const AxisScale& scale) {
  Html labels;
  std::vector<Tick> ticks = scale.ticks();
  if (ticks.size() > 2) std::erase_if(ticks, [](const Tick& tick) { return !label_fits(tick); });
  std::size_t stride = 1;
  while (labels_collide(ticks, stride)) ++stride;
  for (std::size_t i = first_label(ticks, stride); i < ticks.size(); i += stride) {
    labels += text_mark("x-tick", ticks[i].position, 75, ticks[i].label);
  }
  return element("div", {{"class", "x-axis"}},
                 element("svg", {{"aria-hidden", "true"}}, labels) +
                     element("p", {{"class", "axis-title"}}, axis_title(axis)));
}

std::string axis_title(const Axis& axis) {
  return axis.scale == Axis::linear ? axis.title : axis.title + " (log scale)";
}

Html cut_mark(const std::string& direction, double x, double y) {
  return element(
      "use", {{"class", "cut"}, {"href", "#cut-" + direction}, {"x", percentage(x)}, {"y", percentage(y)}});
}

std::string with_cut_note(const std::string& caption, const AxisScale& scale,
                          const std::vector<Range>& ranges) {
  const bool has_cut = std::ranges::any_of(ranges, [&scale](const Range& range) {
    return range.low != range.high && (scale.cuts_off(range.low) || scale.cuts_off(range.high));
  });
  return join_given(
      {caption, has_cut ? "An arrowhead marks a spread that is cut off at the edge of the scale." : ""}, " ");
}

Html figure(const char* kind, const std::string& title, const std::string& caption, const Html& content) {
  const Html heading = element("h3", {}, name_html(title)) + optional_element("p", "", caption);
  return element("figure", {{"class", kind}}, element("figcaption", {}, heading) + content);
}

}  // namespace wavebench::page
