// Words for a value that differs from row to row.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "core/text.h"

namespace wavebench {

/// Such as "2 in mask 0, 5 in mask 1, 7 in mask 2, ...". A Row has the `index` of its mask.
template <class Row, class Text>
std::string list_by_row(std::span<const Row> rows, const Text& text) {
  constexpr std::size_t rows_listed = 3;
  std::vector<std::string> parts;
  for (const Row& row : rows.first(std::min(rows_listed, rows.size()))) {
    parts.push_back(text(row) + " in mask " + std::to_string(row.index));
  }
  if (rows.size() > rows_listed) parts.emplace_back("...");
  return join(parts, ", ");
}

}  // namespace wavebench
