// A matrix is a CSS grid with an element for each cell, which takes a few bytes.
#include <algorithm>

#include "report/chart_table.h"
#include "report/html/chart_marks.h"
#include "report/html/html_blocks.h"

namespace wavebench::page {
namespace {

// Up to so many columns, the cells have room for their text.
constexpr std::size_t most_written_columns = 8;
constexpr std::size_t most_axis_labels = 8;

std::string shade_class(int shade) { return shade < 0 ? "" : "h" + std::to_string(shade); }

/// Every few of the names, each over the rows or columns up to the next. `side` is "row" or "column".
Html axis_labels(const std::vector<std::string>& names, const std::string& side) {
  const std::size_t stride = (names.size() + most_axis_labels - 1) / most_axis_labels;
  Html html;
  for (std::size_t first = 0; first < names.size(); first += stride) {
    const std::size_t span = std::min(stride, names.size() - first);
    if (2 * span < stride) break;
    const std::string place =
        "grid-" + side + ":" + std::to_string(first + 2) + "/span " + std::to_string(span);
    html += element("span", {{"class", side + "-name" + (stride > 1 ? " first" : "")}, {"style", place}},
                    names[first]);
  }
  return html;
}

}  // namespace

Html chart_html(const Matrix& matrix) {
  const bool is_written = matrix.columns.size() <= most_written_columns;
  Html cells;
  for (const MatrixCell& cell : matrix.cells)
    cells += element("i", {{"class", shade_class(cell.shade)}, {"data-tip", cell.tip}},
                     is_written ? cell.text : "");
  Html legend;
  for (int shade = 0; shade < std::ssize(matrix.shades); ++shade) {
    legend += element(
        "li", {},
        element("i", {{"class", shade_class(shade)}}) + matrix.shades[static_cast<std::size_t>(shade)]);
  }
  const std::string kind = std::string("cells") + (is_written ? " written" : "") +
                           (matrix.rows.size() == matrix.columns.size() ? " square" : "");
  const Html grid = element("div",
                            {{"class", kind},
                             {"style", "--columns:" + std::to_string(matrix.columns.size()) +
                                           ";--rows:" + std::to_string(matrix.rows.size())},
                             {"role", "img"},
                             {"aria-label", matrix.title}},
                            element("span", {{"class", "row-name"}}, matrix.corner) +
                                axis_labels(matrix.columns, "column") + axis_labels(matrix.rows, "row") +
                                element("div", {}, cells));
  const Table table = chart_table(matrix);
  return figure("matrix", matrix.title, matrix.caption,
                element("ul", {{"class", "legend"}}, legend) + grid +
                    (table.rows.empty()
                         ? Html()
                         : element("details", {}, element("summary", {}, "Numbers") + table_html(table))));
}

}  // namespace wavebench::page
