#pragma once

#include "compare/comparison.h"

namespace wavebench {

/// All of a comparison that needs no statistics: how the contexts differ, which cases came, went, failed or
/// were skipped, and which lost accuracy.
Comparison list_changes(const ResultFile& base, const ResultFile& next, const CompareOptions& options);

}  // namespace wavebench
