// Tables and charts as HTML.
#pragma once

#include "report/html/html.h"

namespace wavebench::page {

/// A complete table, to which assets/page.js adds sorting and a filter.
Html table_html(const Table& table);

/// Charts are SVG whose coordinates are percentages. They fit any width at one size of type, with no script.
Html chart_html(const RowChart& chart);
Html chart_html(const Plot& plot);
Html chart_html(const Matrix& matrix);

}  // namespace wavebench::page
