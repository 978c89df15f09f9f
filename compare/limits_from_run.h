// Makes limits of a good run, as `wavebench check --write-limits` does.
#pragma once

#include <string>
#include <vector>

#include "compare/limits.h"

namespace wavebench {

struct LimitsFromRun {
  LimitsFile file{};
  std::vector<std::string> notes{};  ///< Sentences on what got no limit, or a doubtful one.
};

/// A limit on the time, and on each lasting counter, of every case that `filter` matches. Each tolerance is
/// `tolerance`, a fraction, plus an allowance for the spread of the run's own samples. Throws InputError if
/// the run is partial, or has a failed case or no timed one.
LimitsFromRun limits_from_run(const ResultFile& results, double tolerance, const CaseFilter& filter);

}  // namespace wavebench
