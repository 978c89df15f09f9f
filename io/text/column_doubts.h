// Signs that a column which is not read may still say how the rows belong together.
#pragma once

#include "io/text/text_table.h"

namespace wavebench {

std::size_t count_distinct(const TextColumn& column);

/// By its name, by its order, or by its steps once it is sorted.
bool may_be_time(const TextColumn& column);

/// Whether it has several labels that each recur, under a name such as "sensor" or as words that take turns.
bool may_name_series(const TextColumn& column);

}  // namespace wavebench
