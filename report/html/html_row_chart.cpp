#include <algorithm>

#include "report/chart_table.h"
#include "report/html/chart_marks.h"
#include "report/html/html_blocks.h"

namespace wavebench::page {
namespace {

constexpr double middle = 50;

Html box_mark(const char* kind, double from, double to, double height) {
  return element("rect", {{"class", kind},
                          {"x", percentage(from)},
                          {"y", percentage(middle - height / 2)},
                          {"width", percentage(std::max(to - from, 0.0))},
                          {"height", percentage(height)}});
}

std::vector<Range> ranges_of(const RowChart& chart) {
  std::vector<Range> ranges;
  for (const ChartRow& row : chart.rows) {
    if (row.range) ranges.push_back(*row.range);
    if (row.extended) ranges.push_back(*row.extended);
  }
  return ranges;
}

AxisScale fitted_scale(const RowChart& chart) {
  std::vector<double> values = values_to_fit(chart.axis, ranges_of(chart));
  if (const auto& line = chart.reference)
    values.insert(values.end(), {line->value / (1 + line->margin), line->value * (1 + line->margin)});
  return {chart.axis, values};
}

class RowDrawing {
 public:
  explicit RowDrawing(const RowChart& chart) : chart_(chart), scale_(fitted_scale(chart)) {}

  Html html() const {
    const Html backdrop = vertical_grid(scale_) + reference();
    Html rows;
    for (const ChartRow& row : chart_.rows) {
      const Html label = element("span", {{"class", "label"}}, toned(row.tone, name_html(row.label)));
      const Html track = element("svg", {{"class", "track"}, {"aria-hidden", "true"}}, backdrop + marks(row));
      rows += element("div", {{"class", "row " + style_class(row.style)}, {"data-tip", tip(row)}},
                      label + figures(row) + (row.range || row.extended ? track : Html()));
    }
    const std::vector<Range> ranges = ranges_of(chart_);
    return figure(
        "rows", chart_.title, with_cut_note(chart_.caption, scale_, ranges),
        legend() + element("div", {{"class", "body"}},
                           rows + (ranges.empty() ? Html() : horizontal_axis(chart_.axis, scale_))));
  }

 private:
  Html legend() const {
    Html keys;
    const auto key = [&](const Html& sample, const std::string& text) {
      keys +=
          element("li", {}, element("svg", {{"class", "sample"}, {"aria-hidden", "true"}}, sample) + text);
    };
    if (!chart_.extension.empty()) {
      key(box_mark("bar", 0, 100, 70), "kernel");
      key(box_mark("hatched", 0, 100, 70), chart_.extension);
    }
    if (const auto& line = chart_.reference) {
      key((line->margin > 0 ? box_mark("band", 0, 100, 100) : Html()) +
              line_mark("reference", 50, 0, 50, 100),
          line->label);
    }
    return keys.markup().empty() ? keys : element("ul", {{"class", "legend"}}, keys);
  }

  Html reference() const {
    const auto& line = chart_.reference;
    if (!line || !scale_.can_show(line->value)) return {};
    const double x = scale_.position(line->value);
    const Html band = box_mark("band", scale_.position(line->value / (1 + line->margin)),
                               scale_.position(line->value * (1 + line->margin)), 100);
    return (line->margin > 0 ? band : Html()) + line_mark("reference", x, 0, x, 100);
  }

  Html whisker(const Range& range) const {
    if (range.low == range.high) return {};
    const double low = scale_.position(range.low);
    const double high = scale_.position(range.high);
    const auto end = [this](double value, const char* direction) {
      const double x = scale_.position(value);
      return scale_.cuts_off(value) ? cut_mark(direction, x, middle) : line_mark("whisker", x, 18, x, 82);
    };
    return line_mark("whisker", low, middle, high, middle) + end(range.low, "left") +
           end(range.high, "right");
  }

  Html marks(const ChartRow& row) const {
    const double x = row.range ? scale_.position(row.range->value) : 0;
    Html html;
    if (row.extended) {
      html += box_mark("hatched", x, scale_.position(row.extended->value), 80) + whisker(*row.extended);
    }
    if (!row.range || !scale_.can_show(row.range->value)) return html;
    if (chart_.axis.scale == Axis::linear) return html + box_mark("bar", 0, x, 80) + whisker(*row.range);
    // A logarithmic axis has no zero to start a bar from. From a reference, a bar's length is a ratio.
    if (chart_.reference && chart_.reference->margin == 0 && scale_.can_show(chart_.reference->value)) {
      const double start = scale_.position(chart_.reference->value);
      html += box_mark("stem", std::min(start, x), std::max(start, x), 45);
    }
    html += whisker(*row.range);
    return scale_.cuts_off(row.range->value) ? html : html + point_mark(row.style, x, middle);
  }

  Html figures(const ChartRow& row) const {
    const Format& format = chart_.axis.format;
    std::string text = row.range ? format(row.range->value) : "";
    if (row.extended) text += (row.range ? " → " : "") + format(row.extended->value);
    return element("span", {{"class", "figures"}},
                   optional_element("small", "", row.note) + " " + optional_element("b", "", text));
  }

  std::string tip(const ChartRow& row) const {
    const Format& format = chart_.axis.format;
    std::string text = row.range ? row.label + ": " + range_text(*row.range, format) : "";
    if (row.extended) {
      text += (row.range ? "; with " : row.label + " with ") + chart_.extension + ": " +
              range_text(*row.extended, format);
    }
    return text;
  }

  const RowChart& chart_;
  AxisScale scale_;
};

}  // namespace

Html chart_html(const RowChart& chart) { return RowDrawing(chart).html(); }

}  // namespace wavebench::page
