// What one cell of a text table holds.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace wavebench {

enum class CellKind {
  missing,
  number,
  /// Mostly digits, yet not a number: a date, a time, or a damaged sample. Never a heading.
  figure,
  text
};

CellKind kind_of(std::string_view cell);

/// Empty, or one of the usual words for no value, such as NA or #N/A.
bool is_missing(std::string_view cell);

/// An empty cell counts too.
bool has_only_digits(std::string_view cell);

/// The number that `cell` is when its decimal mark is `mark`, '.' or ','. Thousands may be set apart by the
/// other of the two, a space or an apostrophe.
std::optional<double> parse_cell(std::string_view cell, char mark);

/// Without surrounding blanks, no-break spaces included.
std::string_view trim_cell(std::string_view cell);

/// The start of a cell, quoted for a message.
std::string quote_cell(std::string_view cell);

}  // namespace wavebench
