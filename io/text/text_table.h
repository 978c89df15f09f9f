// The shape of a text table, from its first rows: where the titles end, and what each column is.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/text_cells.h"

namespace wavebench {

using Cells = std::vector<std::string_view>;

struct TextColumn {
  CellKind kind = CellKind::missing;  ///< Of most of its cells that are not missing.
  std::vector<std::string> names;     ///< One from each heading row, such as a name and a unit.
  Cells cells;                        ///< In the first rows of data.
};

struct TextTable {
  std::vector<TextColumn> columns;
  std::size_t first_data_row = 0;
  /// The first column of numbers or dates. Words in it mark a row as a title, a heading or a footer.
  std::size_t anchor = 0;
  /// Names in the last row above the data, or 0.
  std::size_t heading_width = 0;
  /// Whether the first column was taken for the one that the heading leaves out.
  bool has_row_labels = false;

  bool is_data(std::span<const std::string_view> row) const;
};

/// Leaves the columns without names.
TextTable find_table(std::span<const Cells> rows);

/// Names the columns from the rows `above` the data or, without any, from `comment`: the last comment above
/// the data, without its mark, where numpy.savetxt puts them. Names that cannot be matched to columns are
/// left out.
void name_columns(std::span<const Cells> above, const Cells& comment, char delimiter, TextTable& table);

}  // namespace wavebench
