// Runs one case once, for a profiler to watch.
#pragma once

#include <string>
#include <vector>

#include "bench/harness/case.h"

namespace wavebench {

/// Makes one call of the only case, checks it, and says so. Returns the exit status. Throws InputError if
/// there are several cases, and Unavailable if this one cannot run.
int profile_only_case(const std::vector<Case>& cases, const std::string& program);

}  // namespace wavebench
