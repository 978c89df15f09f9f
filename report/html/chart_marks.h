// The pieces that every chart is drawn with. Positions are percentages from the top left.
#pragma once

#include <string>
#include <vector>

#include "report/html/axis_scale.h"
#include "report/html/html.h"

namespace wavebench::page {

/// The class that gives a style its colour and dashes in assets/page.css.
std::string style_class(int style);

Html line_mark(const char* kind, double x1, double y1, double x2, double y2);
Html point_mark(int style, double x, double y);
Html text_mark(const std::string& kind, double x, double y, const std::string& text);

/// A short line with the style's marker on it, for a legend.
Html style_sample(int style, bool with_line);

/// A vertical line at each tick.
Html vertical_grid(const AxisScale& scale);
/// The labels of the ticks, and under them the title.
Html horizontal_axis(const Axis& axis, const AxisScale& scale);

std::string axis_title(const Axis& axis);

/// An arrowhead at the edge where a spread is cut off. `direction` is "left", "right", "up" or "down".
Html cut_mark(const std::string& direction, double x, double y);
/// `caption`, and what the arrowheads mean if the scale cuts off any of the spreads.
std::string with_cut_note(const std::string& caption, const AxisScale& scale,
                          const std::vector<Range>& ranges);

Html figure(const char* kind, const std::string& title, const std::string& caption, const Html& content);

}  // namespace wavebench::page
