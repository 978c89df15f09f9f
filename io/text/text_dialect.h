// Which characters part the cells of a text table, and mark its decimals.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/signal_file.h"

namespace wavebench {

struct Delimiter {
  char character;
  std::string guess{};  ///< What the user should hear, if the rows could be read in another way.
};

/// From the first rows that are neither blank nor comments. Throws InputError if a comma could as well part
/// cells as mark decimals.
Delimiter find_delimiter(std::span<const std::string_view> rows, const SignalOptions& options,
                         const InputFile& file);

/// The decimal mark shown by the first of these cells that can be read in only one way.
std::optional<char> find_decimal_mark(std::span<const std::string_view> cells);

/// Whether 1.234 among these cells may well be a thousand: where semicolons part them, or beside numbers such
/// as 987.
bool points_may_group(std::span<const std::string_view> cells, char delimiter);

}  // namespace wavebench
