#include "io/text/column_doubts.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "io/text/column_names.h"
#include "io/text/text_dialect.h"

namespace wavebench {

std::size_t count_distinct(const TextColumn& column) {
  return std::set(column.cells.begin(), column.cells.end()).size();
}

bool may_be_time(const TextColumn& column) {
  if (column.cells.size() <= 2) return false;
  if (is_named(column, Name::with_time) || std::ranges::any_of(column.names, is_time_name)) return true;
  std::vector<double> numbers = numbers_in(column.cells);
  std::erase_if(numbers, [](double number) { return std::isnan(number); });
  if (numbers.size() <= 2) return false;
  if (std::ranges::is_sorted(numbers) || std::ranges::is_sorted(numbers, std::greater{})) return true;
  std::ranges::sort(numbers);
  return counts_evenly(numbers);
}

bool may_name_series(const TextColumn& column) {
  const Cells& cells = column.cells;
  const std::size_t labels = count_distinct(column);
  if (labels < 2 || 2 * labels > cells.size()) return false;
  if (is_named(column, Name::series))
    return column.kind == CellKind::text || std::ranges::all_of(cells, has_only_digits);
  return column.kind == CellKind::text &&
         std::equal(cells.begin() + static_cast<std::ptrdiff_t>(labels), cells.end(), cells.begin());
}

}  // namespace wavebench
