// CSV as RFC 4180 defines it, made safe to open in a spreadsheet.
#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wavebench {

/// A cell, which knows whether it is text or a number. Without a value it is empty.
class CsvCell {
 public:
  CsvCell() = default;
  /// Text that a spreadsheet would run as a formula gets an apostrophe in front. Tabs and line ends are kept,
  /// and other control characters become spaces.
  CsvCell(const std::string& text);
  CsvCell(const char* text) : CsvCell(std::string(text)) {}
  /// The shortest text that reads back as the same number. Empty if it is not finite.
  CsvCell(double number);
  CsvCell(bool flag) : text_(flag ? "true" : "false") {}
  CsvCell(std::integral auto count) : text_(std::to_string(count)) {}
  template <class T>
  CsvCell(const std::optional<T>& value) : CsvCell(value ? CsvCell(*value) : CsvCell()) {}

  /// As it stands in the file.
  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

using CsvRow = std::vector<CsvCell>;

/// `rows` begins with the headings, and shorter rows are filled with empty cells. Text that is not all ASCII
/// starts with a byte order mark, without which Excel does not read it as UTF-8.
std::string csv_table(const std::vector<CsvRow>& rows);

}  // namespace wavebench
