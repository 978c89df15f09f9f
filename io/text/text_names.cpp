// name_columns(): which words of a heading name which column.
#include <algorithm>
#include <optional>

#include "io/text/text_columns.h"
#include "io/text/text_rows.h"
#include "io/text/text_table.h"

namespace wavebench {
namespace {

using Names = std::vector<std::string>;

// Loggers write a name, a unit and a statistic.
constexpr std::size_t most_heading_rows = 3;

/// Where blanks part the cells, a unit in brackets stays with the word before it, unless it stands under a
/// name.
Names names_in(const Cells& row, char delimiter, std::size_t columns) {
  const bool joins_units = delimiter == blank_delimiter && row.size() != columns;
  Names names;
  for (const std::string_view cell : row) {
    std::string name(cell);
    for (auto at = name.find("\"\""); at != std::string::npos; at = name.find("\"\"", at + 1))
      name.erase(at, 1);
    if (joins_units && !names.empty() && (name.starts_with('(') || name.starts_with('['))) {
      names.back() += " " + name;
    } else {
      names.push_back(std::move(name));
    }
  }
  return names;
}

std::size_t filled_width(const Names& names) {
  std::size_t width = names.size();
  while (width > 0 && names[width - 1].empty()) --width;
  return width;
}

/// The last row above the data, and those over it that are laid out alike, from the top.
std::vector<Names> heading_rows(std::span<const Cells> above, char delimiter, std::size_t columns) {
  std::vector<Names> rows{names_in(above.back(), delimiter, columns)};
  const auto is_number = [](const std::string& name) { return kind_of(name) == CellKind::number; };
  while (rows.size() < std::min(above.size(), most_heading_rows)) {
    Names row = names_in(above[above.size() - 1 - rows.size()], delimiter, columns);
    const bool is_alike = row.size() == rows.back().size() || filled_width(row) == filled_width(rows.back());
    const auto filled = std::ssize(row) - std::ranges::count(row, "");
    if (!is_alike || filled < 2 || std::ranges::any_of(row, is_number)) break;
    rows.insert(rows.begin(), std::move(row));
  }
  return rows;
}

/// As R and pandas label rows: with words, or with whole numbers that rise.
bool labels_rows(const TextColumn& column) {
  if (column.kind != CellKind::number) return column.kind != CellKind::missing;
  return std::ranges::all_of(column.cells, has_only_digits) && rises(column);
}

/// The column that the first of `count` names belongs to, if that can be told.
std::optional<std::size_t> first_named_column(const std::string& first_name, std::size_t count,
                                              char delimiter, TextTable& table) {
  const std::vector<TextColumn>& columns = table.columns;
  // A name of several words cannot be told from several names.
  if (count > columns.size() && delimiter == blank_delimiter) return std::nullopt;
  if (count >= columns.size()) return 0;
  if (count + 1 < columns.size()) return std::nullopt;
  if (columns.back().kind == CellKind::missing) return 0;  // Each row of data ends with a delimiter.
  if (columns[0].kind == CellKind::figure && columns[1].kind == CellKind::figure)
    return 1;  // A date and a time.
  if (is_time_name(first_name) && is_time_column(columns[0]) && !is_time_column(columns[1])) return 0;
  if (!labels_rows(columns[0])) return std::nullopt;
  table.has_row_labels = true;
  return 1;
}

void add_names(const Names& names, std::size_t first, std::vector<TextColumn>& columns) {
  for (std::size_t i = 0; i < names.size() && first + i < columns.size(); ++i) {
    if (!names[i].empty()) columns[first + i].names.push_back(names[i]);
  }
}

}  // namespace

void name_columns(std::span<const Cells> above, const Cells& comment, char delimiter, TextTable& table) {
  const std::size_t columns = table.columns.size();
  if (above.empty()) {
    const Names names = names_in(comment, delimiter, columns);
    if (names.size() == columns) add_names(names, 0, table.columns);
    return;
  }
  const std::vector<Names> rows = heading_rows(above, delimiter, columns);
  table.heading_width = rows.back().size();
  if (table.heading_width == 0) return;
  if (const auto first = first_named_column(rows[0][0], table.heading_width, delimiter, table)) {
    for (const Names& names : rows) add_names(names, *first, table.columns);
  }
}

}  // namespace wavebench
