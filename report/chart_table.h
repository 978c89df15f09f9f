// A chart's figures as text, for Markdown and for those who cannot see the drawing.
#pragma once

#include <string>

#include "report/document.h"

namespace wavebench::page {

/// "12.1 ms to 13.0 ms", or "" if there is no spread.
std::string spread_text(const Range& range, const Format& format);

/// "12.5 ms (12.1 ms to 13.0 ms)".
std::string range_text(const Range& range, const Format& format);

/// The name of a place on the axis.
std::string place_text(const Axis& axis, double value);

Table chart_table(const RowChart& chart);
Table chart_table(const Plot& plot);
/// It has no rows if the matrix is too large to read as a table.
Table chart_table(const Matrix& matrix);

}  // namespace wavebench::page
