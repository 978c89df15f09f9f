// Brings some of a limits file up to date, as `wavebench check --write-limits --filter` does.
#pragma once

#include <cstddef>
#include <vector>

#include "compare/limits.h"

namespace wavebench {

struct RefreshedLimits {
  LimitsFile file{};
  std::vector<std::size_t> untouched{};  ///< The indices of the old limits that no fresh one stands for.
};

/// `old` with the references and tolerances of `fresh`, whose limits all have a name and a reference. Every
/// old limit stays, in its order and with its `min`, `max` and comment. So does the good run's context,
/// unless none of that run's references is left.
RefreshedLimits refresh_limits(LimitsFile old, const LimitsFile& fresh);

}  // namespace wavebench
