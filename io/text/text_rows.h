// From a text file to rows, and from a row to cells.
#pragma once

#include "io/signal_file.h"
#include "io/text/text_cells.h"
#include "system/text_decoder.h"

namespace wavebench {

/// A line that is neither blank nor a comment, or several if a quoted cell runs over them.
struct Row {
  std::string text;
  std::int64_t line = 0;  ///< On which it starts, from 1.
  bool follows_blank = false;
  std::int64_t comment_line = 0;  ///< Of the first comment since the row before, or 0.
};

/// The first rows, from which the layout is decided.
struct Head {
  std::vector<Row> rows;
  std::string comment;            ///< The last one above them, without its mark.
  std::optional<char> delimiter;  ///< From Excel's "sep=" line.
  bool is_whole_file = false;
};

class RowReader {
 public:
  RowReader(InputFile& file, const std::string& encoding) : file_(file), decoder_(file, encoding) {}

  Head read_head();
  /// False at the end of the file.
  bool next(Row& row);

 private:
  std::optional<std::string_view> next_line();

  InputFile& file_;
  TextDecoder decoder_;
  std::string buffer_;
  std::string comment_;
  std::size_t position_ = 0;
  bool after_return_ = false;
  std::int64_t lines_read_ = 0;
};

/// Sets `cells` to the row's cells, without the blanks and quotes round each.
void split_cells(std::string_view row, char delimiter, Cells& cells);

}  // namespace wavebench
