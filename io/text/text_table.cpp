#include "io/text/text_table.h"

#include <algorithm>
#include <array>
#include <map>

namespace wavebench {
namespace {

using Rows = std::span<const Cells>;

bool is_text(std::string_view cell) { return kind_of(cell) == CellKind::text; }
bool is_number(std::string_view cell) { return kind_of(cell) == CellKind::number; }
bool has_digits(CellKind kind) { return kind == CellKind::number || kind == CellKind::figure; }

std::size_t filled_cells(const Cells& row) {
  return row.size() - static_cast<std::size_t>(std::count(row.begin(), row.end(), ""));
}

/// The usual number of cells in the rows that hold a number. In a tie, later rows win over titles.
std::size_t usual_width(Rows rows) {
  std::map<std::size_t, std::size_t> counts;
  std::size_t width = rows.back().size();
  for (const Cells& row : rows) {
    if (std::any_of(row.begin(), row.end(), is_number) && ++counts[row.size()] >= counts[width])
      width = row.size();
  }
  return std::max<std::size_t>(width, 1);
}

/// `in_data`: whether the rows are known to be data. Otherwise the words above a column's first digits are
/// taken for titles, of which there may be more than samples.
CellKind usual_kind(Rows rows, std::size_t column, bool in_data) {
  std::array<std::size_t, 4> counts{};
  const auto count = [&](CellKind kind) -> std::size_t& { return counts[static_cast<std::size_t>(kind)]; };
  for (const Cells& row : rows) {
    if (column >= row.size()) continue;
    const CellKind kind = kind_of(row[column]);
    if (!in_data && has_digits(kind) && count(CellKind::number) + count(CellKind::figure) == 0) counts = {};
    ++count(kind);
  }
  count(CellKind::missing) = 0;
  return static_cast<CellKind>(std::max_element(counts.begin(), counts.end()) - counts.begin());
}

/// ",0,1": the heading that pandas writes for columns without names.
bool is_numbered_heading(const Cells& row) {
  for (std::size_t i = 1; i < row.size(); ++i) {
    if (row[i] != std::to_string(i - 1)) return false;
  }
  return row.size() > 1 && row[0].empty();
}

/// Dashes under the names, for columns without units.
bool is_dashes(const Cells& row) {
  const auto is_dash = [](std::string_view cell) { return cell.find_first_not_of('-') == cell.npos; };
  return row.size() > 1 && std::all_of(row.begin(), row.end(), is_dash);
}

/// A row such as "2016 results" or a lone date: it starts like data, but is no full row, and a heading
/// follows.
bool is_dated_title(Rows rows, std::size_t index, const TextTable& table) {
  const std::size_t width = table.columns.size();
  const auto is_full = [&](const Cells& row) { return row.size() == width && filled_cells(row) > 1; };
  if (width == 1 || is_full(rows[index])) return false;
  const auto next = std::find_if(rows.begin() + static_cast<std::ptrdiff_t>(index), rows.end(), is_full);
  return next != rows.end() && !table.is_data(*next);
}

/// Oscilloscopes list their settings beside the first samples: a few numbers and words, above empty cells.
bool holds_settings(Rows rows, std::size_t column) {
  std::size_t empty = 0;
  std::size_t words = 0;
  bool has_number = false;
  for (const Cells& row : rows) {
    const std::string_view cell = column < row.size() ? row[column] : "";
    has_number = has_number || is_number(cell);
    if (cell.empty()) ++empty;
    if (has_number && is_text(cell)) ++words;
  }
  return words > 1 && 2 * empty > rows.size();
}

}  // namespace

bool TextTable::is_data(std::span<const std::string_view> row) const {
  if (anchor >= row.size()) return std::any_of(row.begin(), row.end(), is_number);
  const CellKind kind = kind_of(row[anchor]);
  if (kind != CellKind::missing) return kind != CellKind::text;
  for (std::size_t i = anchor; i < std::min(row.size(), columns.size()); ++i) {
    if (columns[i].kind == CellKind::number && is_text(row[i])) return false;
  }
  return true;
}

TextTable find_table(Rows rows) {
  TextTable table;
  table.columns.resize(usual_width(rows));
  for (std::size_t i = table.columns.size(); i-- > 0;) {
    table.columns[i].kind = usual_kind(rows, i, false);
    if (has_digits(table.columns[i].kind) && !holds_settings(rows, i)) table.anchor = i;
  }

  std::size_t& first = table.first_data_row;
  while (first < rows.size() && (!table.is_data(rows[first]) || is_dated_title(rows, first, table) ||
                                 (table.anchor == 0 && is_numbered_heading(rows[first])))) {
    ++first;
  }

  if (first > 0 && first < rows.size() && is_dashes(rows[first])) ++first;

  const Rows data = rows.subspan(first);
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    table.columns[i].kind = usual_kind(data, i, true);
    for (const Cells& row : data) {
      if (i < row.size()) table.columns[i].cells.push_back(row[i]);
    }
  }
  return table;
}

}  // namespace wavebench
