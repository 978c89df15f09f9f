#include "io/text/text_table.h"

#include <algorithm>
#include <array>
#include <functional>
#include <map>

#include "io/text/column_names.h"
#include "io/text/text_columns.h"
#include "io/text/text_dialect.h"

namespace wavebench {
namespace {

using Rows = std::span<const Cells>;
using Names = std::vector<std::string>;

bool has_digits(CellKind kind) { return kind == CellKind::number || kind == CellKind::figure; }
std::ptrdiff_t filled_cells(const auto& row) { return std::ssize(row) - std::ranges::count(row, ""); }

/// The usual number of cells in the rows that hold a number. In a tie, later rows win over titles.
std::size_t usual_width(Rows rows) {
  std::map<std::size_t, std::size_t> counts;
  std::size_t width = rows.back().size();
  for (const Cells& row : rows) {
    if (std::ranges::any_of(row, is_number) && ++counts[row.size()] >= counts[width]) width = row.size();
  }
  return std::max<std::size_t>(width, 1);
}

/// With `has_titles`, the words above a column's first digits do not count: they may outnumber the samples.
TextColumn column_of(Rows rows, std::size_t index, bool has_titles) {
  TextColumn column;
  std::array<std::size_t, 4> counts{};
  const auto count = [&](CellKind kind) -> std::size_t& { return counts[static_cast<std::size_t>(kind)]; };
  std::size_t units = 0;
  for (const Cells& row : rows) {
    if (index >= row.size()) continue;
    const CellKind kind = kind_of(column.cells.emplace_back(row[index]));
    if (has_titles && has_digits(kind) && count(CellKind::number) + count(CellKind::figure) == 0) counts = {};
    if (kind != CellKind::missing) ++count(kind);
    if (kind == CellKind::number && kind_of(row[index], false) != kind) ++units;
  }
  column.kind = static_cast<CellKind>(std::ranges::max_element(counts) - counts.begin());
  column.has_units = 2 * units > count(CellKind::number);
  return column;
}

/// Oscilloscopes list their settings beside the first samples: a few numbers and words, above empty cells.
bool holds_settings(const Cells& cells) {
  return std::count_if(std::ranges::find_if(cells, is_number), cells.end(), is_text) > 1 &&
         2 * filled_cells(cells) < std::ssize(cells);
}

/// A title, or a heading that looks like data: ",0,1" from pandas, or dashes under the names.
bool is_above_data(Rows rows, std::size_t index, const TextTable& table) {
  const Cells& row = rows[index];
  bool is_numbered = table.anchor == 0 && row.size() > 1 && row[0].empty();
  for (std::size_t i = 1; i < row.size(); ++i) is_numbered = is_numbered && row[i] == std::to_string(i - 1);
  const auto is_dash = [](std::string_view cell) { return cell.find_first_not_of('-') == cell.npos; };
  if (!table.is_data(row) || is_numbered) return true;
  if (index > 0 && row.size() > 1 && std::ranges::all_of(row, is_dash) && !table.is_data(rows[index - 1]))
    return true;
  // A lone date or a lone "" starts like data. But it is no full row, and the next full row is a heading.
  const auto next = std::ranges::find_if(rows.subspan(index), [&](const Cells& other) {
    if (filled_cells(row) == 0 || table.columns.size() == 1) return filled_cells(other) > 0;
    return other.size() == table.columns.size() && filled_cells(other) > 1;
  });
  return next != rows.end() && !table.is_data(*next);
}

/// Where blanks separate the cells, a unit in brackets stays with the word before it, unless it stands under
/// a name.
Names names_in(const Cells& row, char delimiter, std::size_t columns) {
  const bool joins_units = delimiter == blank_delimiter && row.size() != columns;
  Names names;
  for (const std::string_view cell : row) {
    std::string name(cell);
    for (auto at = name.find("\"\""); at != name.npos; at = name.find("\"\"", at + 1)) name.erase(at, 1);
    if (joins_units && !names.empty() && name.find_first_of("([") == 0) {
      names.back() += " " + name;
    } else {
      names.push_back(std::move(name));
    }
  }
  return names;
}

/// The last row above the data, and those over it that are laid out alike, from the top.
std::vector<Names> heading_rows(Rows above, char delimiter, std::size_t columns) {
  constexpr std::size_t most = 3;  // Loggers write a name, a unit and a statistic.
  const auto filled_width = [](const Names& names) {
    return names.rend() - std::find_if_not(names.rbegin(), names.rend(), std::mem_fn(&std::string::empty));
  };
  std::vector<Names> rows{names_in(above.back(), delimiter, columns)};
  while (rows.size() < std::min(above.size(), most)) {
    Names row = names_in(above[above.size() - 1 - rows.size()], delimiter, columns);
    const bool is_alike = row.size() == rows.back().size() || filled_width(row) == filled_width(rows.back());
    const auto is_value = [](const std::string& name) { return kind_of(name, false) == CellKind::number; };
    if (!is_alike || filled_cells(row) < 2 || std::ranges::any_of(row, is_value)) break;
    rows.insert(rows.begin(), std::move(row));
  }
  return rows;
}

/// The column that the first of `count` names belongs to, if that can be told.
std::optional<std::size_t> first_named_column(const std::string& name, std::size_t count, char delimiter,
                                              TextTable& table) {
  const std::vector<TextColumn>& columns = table.columns;
  // A name of several words cannot be told from several names.
  if (count + 1 < columns.size() || (count > columns.size() && delimiter == blank_delimiter)) return {};
  if (count >= columns.size() || columns.back().kind == CellKind::missing) return 0;
  const auto is_time = [](const TextColumn& c) {
    return c.kind == CellKind::figure || counts_evenly(numbers_in(c.cells));
  };
  if (columns[0].kind == CellKind::figure && columns[1].kind == CellKind::figure)
    return 1;  // A date and a time.
  if (is_time_name(name) && is_time(columns[0]) && !is_time(columns[1])) return 0;
  // R and pandas label rows with words, or with whole numbers that rise.
  table.has_row_labels =
      columns[0].kind == CellKind::number
          ? std::ranges::all_of(columns[0].cells, has_only_digits) && rises(numbers_in(columns[0].cells))
          : columns[0].kind != CellKind::missing;
  if (table.has_row_labels) return 1;
  return columns.back().kind == CellKind::text ? std::optional<std::size_t>(0) : std::nullopt;  // Units.
}

}  // namespace

bool TextTable::is_data(const Cells& row) const {
  if (anchor >= row.size()) return std::ranges::any_of(row, is_number);
  const CellKind kind = kind_of(row[anchor], columns[anchor].has_units);
  // Among dates, "Mrz 24" beside a value is one in another language.
  if (kind == CellKind::text && columns[anchor].kind == CellKind::figure && row.size() == columns.size() &&
      row[anchor].size() > 4)
    return has_only_digits(row[anchor].substr(row[anchor].size() - 2)) && std::ranges::any_of(row, is_number);
  if (kind != CellKind::missing) return kind != CellKind::text;
  for (std::size_t i = anchor; i < std::min(row.size(), columns.size()); ++i) {
    if (columns[i].kind == CellKind::number && kind_of(row[i], columns[i].has_units) == CellKind::text)
      return false;
  }
  return true;
}

TextTable find_table(Rows rows, const Cells& comment, char delimiter) {
  const std::size_t width = usual_width(rows);
  TextTable table{std::vector<TextColumn>(width)};
  for (std::size_t i = width; i-- > 0;) {
    table.columns[i] = column_of(rows, i, true);
    if (has_digits(table.columns[i].kind) && !holds_settings(table.columns[i].cells)) table.anchor = i;
  }
  std::size_t& first = table.first_data_row;
  while (first < rows.size() && is_above_data(rows, first, table)) ++first;
  for (std::size_t i = 0; i < width; ++i) {
    const TextColumn& column = table.columns[i] = column_of(rows.subspan(first), i, false);
    table.has_decimal_commas |= column.kind == CellKind::number && find_decimal_mark(column.cells) == ',';
  }

  const std::vector<Names> headings =
      heading_rows(first > 0 ? rows.first(first) : Rows(&comment, 1), delimiter, width);
  const std::size_t count = headings.back().size();
  if (first > 0) table.heading_width = count;
  if (count == 0 || (first == 0 && count != width)) return table;
  const auto start = first_named_column(headings[0][0], count, delimiter, table);
  for (const Names& names : headings) {
    for (std::size_t i = 0; start && i < names.size() && *start + i < width; ++i) {
      if (!names[i].empty()) table.columns[*start + i].names.push_back(names[i]);
    }
  }
  return table;
}

}  // namespace wavebench
