// The shape of a text table, from its first rows: where the titles end, and what each column holds.
#pragma once

#include <span>

#include "io/text/text_cells.h"

namespace wavebench {

struct TextColumn {
  CellKind kind = CellKind::missing;  ///< Of most of its cells that are not missing.
  bool has_units = false;             ///< Whether most of its numbers carry one.
  std::vector<std::string> names;     ///< One from each heading row, such as a name and a unit.
  Cells cells;                        ///< In the first rows of data.
};

struct TextTable {
  std::vector<TextColumn> columns;
  std::size_t first_data_row = 0;
  /// The first column of numbers or dates. Words in it mark a row as a title, a heading or a footer.
  std::size_t anchor = 0;
  std::size_t heading_width = 0;  ///< Names in the last row above the data, or 0.
  bool has_row_labels = false;    ///< Whether the first column is one that the heading leaves out.
  /// In any column. A point in another column settles nothing: it may be a date's, as in 01.2020.
  bool has_decimal_commas = false;

  bool is_data(const Cells& row) const;
};

/// The names come from the rows above the data or, without any, from `comment`, where numpy.savetxt puts
/// them. Names that cannot be matched to columns are left out.
TextTable find_table(std::span<const Cells> rows, const Cells& comment, char delimiter);

}  // namespace wavebench
