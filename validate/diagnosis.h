// Says why an output is wrong. docs/accuracy.md lists the causes.
#pragma once

#include "validate/accuracy_rule.h"
#include "validate/stored_output.h"

namespace wavebench {

/// Gives `result` its cause: one line, such as "every row is shifted 1 sample late", which has been verified
/// against every row that it speaks of. It has none if the output is right, or if no known fault accounts for
/// the worst row and no row's errors repeat.
void diagnose(const StoredOutput& output, CheckResult& result);

}  // namespace wavebench
