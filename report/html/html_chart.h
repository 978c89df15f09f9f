// Charts as SVG whose coordinates are percentages. They fit any width at one size of type, with no script.
#pragma once

#include "report/html/html.h"

namespace wavebench::page {

Html chart_html(const RowChart& chart);
Html chart_html(const Plot& plot);

}  // namespace wavebench::page
