// The first rows of a text file, from which its layout is decided.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/text_rows.h"

namespace wavebench {

/// The rows without cells that stand before one with cells.
struct PassedRows {
  bool has_blank = false;
  std::int64_t first_comment = 0;  ///< Its line, or 0.

  /// Takes the row and returns true if it is blank or a comment.
  bool take(std::string_view row, std::int64_t line);
};

struct HeadRow {
  std::string text;
  std::int64_t line;
  PassedRows before;
};

struct Head {
  std::vector<HeadRow> rows;  ///< Neither blank nor comments.
  std::string comment;        ///< The last one above the first row, without its mark.
  std::optional<char> declared_delimiter;
  PassedRows after;
};

/// Leaves the rest of the rows in `reader`. Throws InputError for a list in brackets that is not one flat
/// row.
Head read_head(RowReader& reader, const InputFile& file);

}  // namespace wavebench
