// What one cell of a text table holds.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wavebench {

using Cells = std::vector<std::string_view>;

/// A figure is mostly digits, yet not a number: a date, a time, or a damaged sample. It is never a heading.
enum class CellKind { missing, number, figure, text };

/// With `allows_unit`, "5 V" and "$5" are numbers too.
CellKind kind_of(std::string_view cell, bool allows_unit = true);
inline bool is_number(std::string_view cell) { return kind_of(cell) == CellKind::number; }
inline bool is_text(std::string_view cell) { return kind_of(cell) == CellKind::text; }

/// Empty, or one of the usual words for no value, such as NA or #N/A.
bool is_missing(std::string_view cell);

/// An empty cell counts too.
inline bool has_only_digits(std::string_view cell) {
  return cell.find_first_not_of("0123456789") == cell.npos;
}

/// The number that `cell` is when its decimal mark is `mark`, '.' or ','. Thousands may be set apart by the
/// other of the two, a space or an apostrophe.
std::optional<double> parse_cell(std::string_view cell, char mark);

struct Quantity {
  std::string number;
  std::string unit{};
};

/// "-$5" is "-5" and "$". A cell with no unit or currency sign is all `number`, whatever it holds.
Quantity split_unit(std::string_view cell);

/// Without surrounding blanks, no-break spaces included.
std::string_view trim_cell(std::string_view cell);

/// The start of a cell, quoted for a message.
std::string quote_cell(std::string_view cell);

}  // namespace wavebench
