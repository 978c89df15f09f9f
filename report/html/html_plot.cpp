#include <algorithm>
#include <cmath>

#include "report/chart_table.h"
#include "report/html/chart_marks.h"
#include "report/html/html_blocks.h"

namespace wavebench::page {
namespace {

// In percent of a plot on a phone, where labels are tightest.
constexpr double letter_width = 2.5;
constexpr double label_height = 5;
constexpr double marker_width = 4;

/// What has been drawn in a scatter plot, so that no label covers it.
class Occupied {
 public:
  void add(double left, double right, double y) { spans_.push_back({left, right, y}); }

  /// Takes the space if it is free.
  bool claim(double left, double right, double y) {
    const bool is_free =
        left >= 0 && right <= 100 && std::ranges::none_of(spans_, [&](const Span& span) {
          return span.left < right && left < span.right && std::abs(span.y - y) < label_height;
        });
    if (is_free) add(left, right, y);
    return is_free;
  }

 private:
  struct Span {
    double left, right, y;
  };
  std::vector<Span> spans_;
};

std::vector<Range> ranges_on(const Plot& plot, const Axis& axis) {
  std::vector<Range> ranges;
  const auto add = [&](const Point& point) {
    ranges.push_back(&axis == &plot.x ? Range{point.x, point.x, point.x} : point.y);
  };
  for (const Series& series : plot.series) std::ranges::for_each(series.points, add);
  std::ranges::for_each(plot.bound, add);
  return ranges;
}

AxisScale fitted_scale(const Plot& plot, const Axis& axis) {
  return {axis, values_to_fit(axis, ranges_on(plot, axis))};
}

class PlotDrawing {
 public:
  explicit PlotDrawing(const Plot& plot)
      : plot_(plot), x_(fitted_scale(plot, plot.x)), y_(fitted_scale(plot, plot.y)) {}

  Html html() {
    Html marks = vertical_grid(x_);
    for (const Tick& tick : y_.ticks()) {
      const double y = 100 - tick.position;
      marks += line_mark("grid", 0, y, 100, y) + text_mark("y-tick", 0, y, tick.label);
    }
    marks += line_mark("frame", 0, 100, 100, 100);
    if (plot_.is_scatter) reserve_markers();
    Html keys;
    if (!plot_.bound.empty()) marks += bound_marks();
    for (const Reference& mark : plot_.marks) marks += upright_mark(mark);
    for (const Series& series : plot_.series) {
      marks += element("g", {{"class", "series " + style_class(series.style)}}, series_marks(series));
      keys += element("li", {}, style_sample(series.style, !plot_.is_scatter) + series.name);
    }
    const Html drawing = element(
        "svg",
        {{"class", "area"}, {"role", "img"}, {"aria-label", plot_.y.title + " against " + plot_.x.title}},
        marks);
    const Html numbers = element(
        "details", {}, element("summary", {}, "Numbers" + hidden_note()) + table_html(chart_table(plot_)));
    return figure("plot", plot_.title, with_cut_note(plot_.caption, y_, ranges_on(plot_, plot_.y)),
                  element("ul", {{"class", "legend"}}, keys) +
                      element("p", {{"class", "axis-title"}}, axis_title(plot_.y)) +
                      element("div", {{"class", "inset"}}, drawing + horizontal_axis(plot_.x, x_)) + numbers);
  }

 private:
  bool can_show(const Point& point) const { return x_.can_show(point.x) && y_.can_show(point.y.value); }
  double x_of(const Point& point) const { return x_.position(point.x); }
  double y_of(double value) const { return 100 - y_.position(value); }

  std::string hidden_note() const {
    std::size_t hidden = 0;
    for (const Series& series : plot_.series) {
      for (const Point& point : series.points) hidden += can_show(point) ? 0 : 1;
    }
    return hidden == 0 ? "" : ", with " + count_text(hidden, "point") + " that a log scale cannot show";
  }

  void reserve_markers() {
    for (const Series& series : plot_.series) {
      for (const Point& point : series.points) {
        occupied_.add(x_of(point) - marker_width / 2, x_of(point) + marker_width / 2, y_of(point.y.value));
      }
    }
  }

  // A point whose label fits on neither side still has its tip, and its row in the table.
  Html label_mark(const std::string& label, double x, double y) {
    const double near = marker_width * 0.6;
    const double far = near + letter_width * static_cast<double>(label.size());
    if (occupied_.claim(x + near, x + far, y)) return text_mark("after", x, y, label);
    if (occupied_.claim(x - far, x - near, y)) return text_mark("before", x, y, label);
    return {};
  }

  std::string tip(const Series& series, const Point& point) const {
    return series.name + (point.label.empty() ? "" : " on " + point.label) + ", " + plot_.x.title + " " +
           place_text(plot_.x, point.x) + ": " + range_text(point.y, plot_.y.format);
  }

  Html spread_marks(double x, const Range& range) const {
    if (range.low == range.high) return {};
    return line_mark("spread", x, y_of(range.low), x, y_of(range.high)) +
           (y_.cuts_off(range.low) ? cut_mark("down", x, 100) : Html()) +
           (y_.cuts_off(range.high) ? cut_mark("up", x, 0) : Html());
  }

  Html upright_mark(const Reference& mark) {
    const double x = x_.position(mark.value);
    return line_mark("reference", x, 0, x, 100) + label_mark(mark.label, x, 100 - label_height);
  }

  Html bound_marks() const {
    Html lines;
    for (std::size_t i = 1; i < plot_.bound.size(); ++i) {
      const Point& from = plot_.bound[i - 1];
      const Point& to = plot_.bound[i];
      if (can_show(from) && can_show(to))
        lines += line_mark("join", x_of(from), y_of(from.y.value), x_of(to), y_of(to.y.value));
    }
    return element("g", {{"class", "bound " + style_class(floor_style)}}, lines);
  }

  Html series_marks(const Series& series) {
    Html lines;
    Html points;
    const Point* previous = nullptr;
    for (const Point& point : series.points) {
      if (!can_show(point)) continue;
      const double x = x_of(point);
      const double y = y_of(point.y.value);
      if (plot_.is_scatter) {
        lines += label_mark(point.label, x, y);
      } else if (previous != nullptr) {
        lines += line_mark("join", x_of(*previous), y_of(previous->y.value), x, y);
      }
      lines += spread_marks(x, point.y);
      points += element("g", {{"data-tip", tip(series, point)}},
                        y_.cuts_off(point.y.value) ? cut_mark(y > 50 ? "down" : "up", x, y)
                                                   : point_mark(series.style, x, y));
      previous = &point;
    }
    return lines + points;
  }

  const Plot& plot_;
  AxisScale x_;
  AxisScale y_;
  Occupied occupied_;
};

}  // namespace

Html chart_html(const Plot& plot) { return PlotDrawing(plot).html(); }

}  // namespace wavebench::page
