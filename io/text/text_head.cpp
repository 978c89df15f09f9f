#include "io/text/text_head.h"

#include <algorithm>
#include <utility>

#include "core/text.h"

namespace wavebench {
namespace {

// Far more than any instrument's preamble, and few enough to try every dialect on in milliseconds.
constexpr std::size_t head_rows = 1000;
constexpr std::size_t head_bytes = std::size_t{1} << 20;
constexpr std::size_t least_head_rows = 4;
// LabVIEW's settings look like data, so it marks their end: once for the file, and once for the first
// segment.
constexpr int labview_headers = 2;

/// "[1, 2, 3]", as Python or JSON prints a list. With its brackets, the ends would pass for labels.
void remove_brackets(Head& head, const InputFile& file) {
  const std::string_view row = trim(head.rows[0].text);
  const auto first = row.find_first_not_of("[ ");
  if (!row.starts_with('[') || (first != row.npos && row.find_first_of("+-.0123456789") != first)) return;
  const auto closing = row.find(']');
  if (head.rows.size() == 1 && closing == row.size() - 1 && row.rfind('[') == 0) {
    head.rows[0].text = std::string(row.substr(1, closing - 1));
  } else if (closing == row.npos || row.ends_with(']') || row.ends_with("],")) {
    file.refuse(
        "is a list in brackets over several lines or levels: write one sample a line, or save it as NPY");
  }
}

}  // namespace

bool PassedRows::take(std::string_view row, std::int64_t line) {
  if (is_blank(row)) return has_blank = true;
  if (!is_comment(row)) return false;
  if (first_comment == 0) first_comment = line;
  return true;
}

Head read_head(RowReader& reader, const InputFile& file) {
  Head head;
  std::size_t bytes = 0;
  int headers_left = 0;
  while (head.rows.size() < head_rows && (bytes < head_bytes || head.rows.size() < least_head_rows)) {
    const auto row = reader.next();
    if (!row) break;
    if (reader.line() == 1 && row->starts_with("LabVIEW Measurement")) headers_left = labview_headers;
    if (head.after.take(*row, reader.line())) {
      if (head.rows.empty() && !is_blank(*row))
        head.comment = row->substr(std::min(row->find_first_not_of("#%/; "), row->size()));
    } else if (head.rows.empty() && row->size() == 5 && lower_case(*row).starts_with("sep=")) {
      head.declared_delimiter = row->back();  // Excel's hint.
    } else if (headers_left > 0 && row->starts_with("***End_of_Header***")) {
      --headers_left;
      head.rows.clear();
    } else {
      head.rows.push_back({std::string(*row), reader.line(), std::exchange(head.after, {})});
      bytes += row->size();
    }
  }
  if (!head.rows.empty()) remove_brackets(head, file);
  return head;
}

}  // namespace wavebench
