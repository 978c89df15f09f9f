#include "report/chart_table.h"

#include <map>

namespace wavebench::page {
namespace {

/// The value, with the spread as its note.
Cell range_cell(const Range& range, const Format& format) {
  return {format(range.value), range.value, spread_text(range, format)};
}

Table scatter_table(const Plot& plot) {
  Table table{plot.title,
              {{"engine", Column::name}, {"workload", Column::name}, {plot.x.title}, {plot.y.title}}};
  for (const Series& series : plot.series) {
    for (const Point& point : series.points) {
      table.rows.push_back({{series.name},
                            {point.label},
                            {plot.x.format(point.x), point.x},
                            range_cell(point.y, plot.y.format)});
    }
  }
  return table;
}

}  // namespace

std::string spread_text(const Range& range, const Format& format) {
  return range.low == range.high ? "" : format(range.low) + " to " + format(range.high);
}

std::string range_text(const Range& range, const Format& format) {
  return with_note(format(range.value), spread_text(range, format));
}

std::string place_text(const Axis& axis, double value) {
  return axis.categories.empty() ? axis.format(value) : axis.categories.at(static_cast<std::size_t>(value));
}

Table chart_table(const RowChart& chart) {
  const Format& format = chart.axis.format;
  const bool extends = !chart.extension.empty();
  Table table{chart.title, {{"case", Column::name}, {chart.axis.title}, {"note", Column::text}}};
  if (extends) table.columns.insert(table.columns.begin() + 2, {"with " + chart.extension});
  for (const ChartRow& row : chart.rows) {
    std::vector<Cell>& cells = table.rows.emplace_back(1, Cell{row.label});
    cells.push_back(row.range ? range_cell(*row.range, format) : Cell{});
    if (extends) cells.push_back(row.extended ? range_cell(*row.extended, format) : Cell{});
    cells.push_back({.text = row.note, .tone = row.tone});
  }
  return table;
}

Table chart_table(const Plot& plot) {
  if (plot.is_scatter) return scatter_table(plot);
  Table table{plot.title, {{plot.x.title, Column::text}}};
  std::map<double, std::vector<Cell>> rows;
  for (const Series& series : plot.series) {
    for (const Point& point : series.points) {
      std::vector<Cell>& cells = rows.try_emplace(point.x, plot.series.size() + 1).first->second;
      cells.front() = {place_text(plot.x, point.x), point.x};
      cells[table.columns.size()] = range_cell(point.y, plot.y.format);
    }
    table.columns.push_back({series.name});
  }
  for (auto& row : rows) table.rows.push_back(std::move(row.second));
  return table;
}

Table chart_table(const Matrix& matrix) {
  constexpr std::size_t most_columns = 16;
  constexpr int first_bad_shade = 3;
  Table table{matrix.title, {{matrix.corner, Column::text}}};
  if (matrix.columns.size() > most_columns) return table;
  for (const std::string& name : matrix.columns) table.columns.push_back({name});
  auto cell = matrix.cells.begin();
  for (const std::string& name : matrix.rows) {
    std::vector<Cell>& row = table.rows.emplace_back(1, Cell{name});
    for (; row.size() < table.columns.size(); ++cell)
      row.push_back(
          {.text = cell->text, .tone = cell->shade >= first_bad_shade ? Tone::warning : Tone::plain});
  }
  return table;
}

}  // namespace wavebench::page
