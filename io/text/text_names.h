// Which words of a heading name which column.
#pragma once

#include <span>

#include "io/text/text_table.h"

namespace wavebench {

/// Names the columns from the rows `above` the data or, without any, from `comment`: the last comment above
/// the data, without its mark, where numpy.savetxt puts them. Names that cannot be matched to columns are
/// left out.
void name_columns(std::span<const Cells> above, const Cells& comment, char delimiter, TextTable& table);

}  // namespace wavebench
