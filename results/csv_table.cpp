#include "results/csv_table.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "results/markup_text.h"

namespace wavebench {
namespace {

std::string with_line_ends_kept(std::string_view text) {
  std::string kept;
  for (std::size_t end = 0; (end = text.find_first_of("\t\r\n")) != text.npos; text.remove_prefix(end + 1))
    kept += plain_text(text.substr(0, end)) + text[end];
  return kept + plain_text(text);
}

// A spreadsheet may be set to trim spaces first.
bool could_be_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of(' ');
  return first != text.npos && first == text.find_first_of("=+-@\t\r\n");
}

}  // namespace

CsvCell::CsvCell(const std::string& text) : text_(with_line_ends_kept(text)) {
  if (could_be_formula(text_)) text_.insert(0, 1, '\'');
  // Spreadsheets also split at semicolons and tabs, depending on their settings.
  if (text_.find_first_of(",;\"\t\r\n") == text_.npos) return;
  std::string quoted = "\"";
  for (const char c : text_) quoted.append(c == '"' ? 2 : 1, c);
  text_ = quoted + '"';
}

CsvCell::CsvCell(double number) : text_(std::isfinite(number) ? format_number(number) : "") {}

std::string csv_table(const std::vector<CsvRow>& rows) {
  std::string text;
  for (const CsvRow& row : rows) {
    for (std::size_t i = 0; i < std::max(row.size(), rows.front().size()); ++i) {
      if (i > 0) text += ',';
      if (i < row.size()) text += row[i].text();
    }
    text += "\r\n";
  }
  const bool is_ascii = std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
  return is_ascii ? text : "\xef\xbb\xbf" + text;
}

}  // namespace wavebench
