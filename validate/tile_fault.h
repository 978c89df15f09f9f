// Puts the tile patterns of an output's rows into words, with the bugs that they suggest.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "validate/suspect_row.h"

namespace wavebench {

struct TileFault {
  std::vector<std::int64_t> rows;  ///< Those whose errors repeat.
  std::string words;               ///< Such as "wrong with a period of 256 samples, only in the last 1 ...".
};

/// It has no rows if no period is proven for any of `wrong`.
TileFault find_tile_fault(std::span<const SuspectRow> wrong, const StoredOutput& output);

}  // namespace wavebench
