#include <array>
#include <cmath>

#include "core/text.h"
#include "report/html/axis_scale.h"
#include "report/html/html_blocks.h"

namespace wavebench::page {
namespace {

std::string kind_name(Column::Kind kind) {
  constexpr std::array names{"name", "text", "prose", "number"};
  return names.at(kind);
}

Html trend_html(const Cell& cell) {
  std::vector<double> values;
  values.reserve(cell.trend.size());
  for (const auto& value : cell.trend) values.push_back(value.value_or(0));
  const Axis axis;
  const AxisScale scale(axis, values);
  std::string path;
  bool joined = false;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const bool shown = scale.can_show(values[i]);
    // "h0" draws a dot, so that a value between two gaps shows.
    if (shown) {
      path += (joined ? "L" : "M") + std::to_string(i) + " " +
              std::to_string(std::lround(100 - scale.position(values[i]))) + "h0";
    }
    joined = shown;
  }
  return element("svg",
                 {{"class", "spark"},
                  {"viewBox", "0 0 " + std::to_string(values.size() - 1) + " 100"},
                  {"preserveAspectRatio", "none"},
                  {"role", "img"}},
                 element("title", {}, cell.text) + element("path", {{"d", path}}));
}

Html cell_html(const Cell& cell, Column::Kind kind) {
  Html content = toned(cell.tone, kind == Column::name ? name_html(cell.text) : Html(cell.text));
  if (!cell.trend.empty()) content = trend_html(cell);
  if (!cell.note.empty()) content += " " + element("small", {}, cell.note);
  const bool has_order = cell.order && std::isfinite(*cell.order);
  return element("td",
                 {{"class", kind_name(kind)}, {"data-order", has_order ? format_number(*cell.order) : ""}},
                 content);
}

}  // namespace

Html table_html(const Table& table) {
  Html head;
  for (const Column& column : table.columns) {
    head += element("th", {{"scope", "col"}, {"class", kind_name(column.kind)}}, column.title);
  }
  Html body;
  for (const std::vector<Cell>& row : table.rows) {
    Html cells;
    for (std::size_t i = 0; i < row.size(); ++i) cells += cell_html(row[i], table.columns.at(i).kind);
    body += element("tr", {}, cells);
  }
  const Html grid =
      element("table", {}, element("thead", {}, element("tr", {}, head)) + element("tbody", {}, body));
  return element(
      "div", {{"class", "table"}},
      element("div",
              {{"class", "scroll"}, {"role", "region"}, {"aria-label", table.title}, {"tabindex", "0"}},
              grid));
}

}  // namespace wavebench::page
