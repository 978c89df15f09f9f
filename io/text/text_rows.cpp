#include "io/text/text_rows.h"

#include <algorithm>
#include <utility>

#include "core/text.h"

namespace wavebench {
namespace {

constexpr std::size_t npos = std::string_view::npos;
// Room for a few million samples in one row, and an end for a file that is not text at all.
constexpr std::size_t max_line_size = std::size_t{1} << 26;
// A note in a cell is a few lines long. Past this, a stray quote is swallowing samples.
constexpr std::int64_t max_quoted_lines = 100;
// Far more than any instrument's preamble, and few enough to try every dialect on in milliseconds.
constexpr std::size_t head_rows = 1000;
constexpr std::size_t head_bytes = std::size_t{1} << 20;
constexpr std::size_t least_head_rows = 4;

bool is_space(char c) { return c == ' ' || c == '\t'; }
bool is_separator(char c) { return is_space(c) || c == ',' || c == ';' || c == '|'; }

/// The quote that ends a cell whose text starts at `from`. A doubled quote is text.
std::size_t closing_quote(std::string_view row, std::size_t from) {
  std::size_t at = row.find('"', from);
  while (at != npos && at + 1 < row.size() && row[at + 1] == '"') at = row.find('"', at + 2);
  return at;
}

/// Starts with #, %, // or "; ", and is not a spreadsheet's error value such as #N/A.
bool is_comment(std::string_view row) {
  while (!row.empty() && is_space(row[0])) row.remove_prefix(1);
  if (row.starts_with("###")) {  // A ruled line, unless values follow it.
    const std::string_view rest = row.substr(std::min(row.find_first_not_of('#'), row.size()));
    return rest.find_first_of(",;|\t") != 0 || rest.find_first_of("0123456789") == npos;
  }
  if (row.starts_with('#')) return !is_missing(row.substr(0, row.find_first_of(",;| \t")));
  // In a file of semicolons, this would be a row that lacks its first cell: so only words count.
  if (row.starts_with("; "))
    return row.rfind(';') == 0 && kind_of(trim_cell(row.substr(1)), false) == CellKind::text;
  return row.starts_with('%') || row.starts_with("//");
}

/// A lone "" is not blank: it is how a missing value is written in a file of one column.
bool is_blank(std::string_view row) {
  return std::ranges::all_of(row, [](char c) { return is_separator(c) || c == '"'; }) &&
         trim_cell(row) != "\"\"";
}

/// "[1, 2, 3]", as Python or JSON prints a list. With its brackets, the ends would pass for labels.
void remove_brackets(std::vector<Row>& rows, const InputFile& file) {
  const std::string_view row = trim(rows[0].text);
  const auto first = row.find_first_not_of("[ ");
  if (!row.starts_with('[') || (first != npos && row.find_first_of("+-.0123456789") != first)) return;
  const auto closing = row.find(']');
  if (rows.size() == 1 && closing == row.size() - 1 && row.rfind('[') == 0) {
    rows[0].text = std::string(row.substr(1, closing - 1));
  } else if (closing == npos || row.ends_with(']') || row.ends_with("],")) {
    file.refuse(
        "is a list in brackets over several lines or levels: write one sample a line, or save it as NPY");
  }
}

bool ends_inside_quotes(std::string_view row) {
  for (std::size_t at = row.find('"'); at != npos; at = row.find('"', at + 1)) {
    if (at > 0 && !is_separator(row[at - 1])) continue;  // Inches or seconds of arc.
    at = closing_quote(row, at + 1);
    if (at == npos) return !is_comment(row);
  }
  return false;
}

}  // namespace

std::optional<std::string_view> RowReader::next_line() {
  for (std::size_t length = 0;;) {
    if (after_return_ && position_ < buffer_.size()) {
      if (buffer_[position_] == '\n') ++position_;
      after_return_ = false;
    }
    const std::string_view rest = std::string_view(buffer_).substr(position_);
    while (length < rest.size() && rest[length] != '\n' && rest[length] != '\r') ++length;
    if (length < rest.size()) {
      after_return_ = rest[length] == '\r';
      position_ += length + 1;
      ++lines_read_;
      return rest.substr(0, length);
    }
    if (length > max_line_size) {
      file_.refuse("line " + std::to_string(lines_read_ + 1) +
                   " is over 64 MiB long: write one sample a line");
    }
    buffer_.erase(0, std::exchange(position_, 0));
    if (decoder_.append_to(buffer_)) continue;
    if (buffer_.ends_with('\x1a')) buffer_.pop_back();  // DOS's end-of-file mark.
    if (buffer_.empty()) return std::nullopt;
    length = buffer_.size();
    buffer_ += '\n';
  }
}

bool RowReader::next(Row& row) {
  row.follows_blank = false;
  row.comment_line = 0;
  while (auto text = next_line()) {
    if (text->starts_with("\xef\xbb\xbf")) text->remove_prefix(3);  // Joined files keep each one's mark.
    row.text = *text;
    row.line = lines_read_;
    while (ends_inside_quotes(row.text)) {
      text = next_line();
      if (!text || lines_read_ - row.line > max_quoted_lines)
        file_.refuse("line " + std::to_string(row.line) + " opens a quote that is never closed");
      (row.text += ' ') += *text;
    }
    if (is_blank(row.text)) {
      row.follows_blank = true;
    } else if (is_comment(row.text)) {
      if (row.comment_line == 0) row.comment_line = row.line;
      comment_ = row.text.substr(std::min(row.text.find_first_not_of("#%/; "), row.text.size()));
    } else {
      return true;
    }
  }
  return false;
}

Head RowReader::read_head() {
  // LabVIEW's settings look like data, so it marks their end: for the file, and for the first segment.
  int labview_headers = 0;
  Head head;
  std::size_t bytes = 0;
  for (Row row; head.rows.size() < head_rows && (bytes < head_bytes || head.rows.size() < least_head_rows);) {
    head.is_whole_file = !next(row);
    if (head.is_whole_file) break;
    if (head.rows.empty()) head.comment = comment_;
    if (row.line == 1 && row.text.starts_with("LabVIEW Measurement")) labview_headers = 2;
    if (head.rows.empty() && row.text.size() == 5 && lower_case(row.text).starts_with("sep=")) {
      head.delimiter = row.text.back();
    } else if (labview_headers > 0 && row.text.starts_with("***End_of_Header***")) {
      --labview_headers;
      head.rows.clear();
    } else {
      bytes += row.text.size();
      head.rows.push_back(row);
    }
  }
  if (!head.rows.empty()) remove_brackets(head.rows, file_);
  return head;
}

void split_cells(std::string_view row, char delimiter, Cells& cells) {
  const bool by_blanks = delimiter == blank_delimiter;
  cells.clear();
  for (std::size_t begin = 0; begin <= row.size();) {
    while (begin < row.size() && is_space(row[begin]) && (by_blanks || row[begin] != delimiter)) ++begin;
    if (by_blanks && (begin == row.size() || row.substr(begin, 2) == "# ")) return;
    const std::size_t closing = row.substr(begin).starts_with('"') ? closing_quote(row, begin + 1) : npos;
    std::size_t end = closing == npos ? begin : closing;
    while (end < row.size() && !(by_blanks ? is_space(row[end]) : row[end] == delimiter)) ++end;

    std::string_view cell = trim_cell(row.substr(begin, end - begin));
    if (cell.size() >= 2 && cell.front() == cell.back() && (cell[0] == '"' || cell[0] == '\'')) {
      cell = trim_cell(cell.substr(1, cell.size() - 2));
    }
    cells.push_back(cell);
    begin = end + 1;
  }
}

}  // namespace wavebench
