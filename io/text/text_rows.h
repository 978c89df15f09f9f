// From a text file to rows, and from a row to cells.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "system/text_decoder.h"

namespace wavebench {

/// Stands for any run of blanks.
inline constexpr char blank_delimiter = ' ';
/// For a file of one column. No row holds this character.
inline constexpr char no_delimiter = '\0';

/// Gives a file's lines, whichever way they end. A quoted cell may run over several, which then make one row.
class RowReader {
 public:
  RowReader(InputFile& file, const std::string& encoding) : file_(file), decoder_(file, encoding) {}

  /// The next row, which lasts until the next call.
  std::optional<std::string_view> next();
  /// The line on which that row starts, from 1.
  std::int64_t line() const { return line_; }

 private:
  std::optional<std::string_view> next_line();

  InputFile& file_;
  TextDecoder decoder_;
  std::string buffer_;
  std::string joined_;
  std::size_t position_ = 0;
  bool after_return_ = false;
  std::int64_t lines_read_ = 0;
  std::int64_t line_ = 0;
};

/// Starts with #, %, // or "; ", and is not a spreadsheet's error value such as #N/A.
bool is_comment(std::string_view row);

/// Holds nothing but blanks and delimiters.
bool is_blank(std::string_view row);

/// Sets `cells` to the row's cells, without the blanks and quotes round each.
void split_cells(std::string_view row, char delimiter, std::vector<std::string_view>& cells);

}  // namespace wavebench
