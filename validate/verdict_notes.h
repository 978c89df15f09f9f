// What a bare pass or failure of another program's output would hide. docs/accuracy.md has both rules.
#pragma once

#include <string>

#include "validate/accuracy_rule.h"
#include "validate/stored_output.h"

namespace wavebench {

/// Says that a pass proves little, why, and what to do about it. Empty if the limit is well below the
/// variation of the true rows. It does not read the output.
std::string weak_pass_warning(const StoredOutput& output);

/// Whether rounding errors could make the failure `check`, which had `tolerance` times the rule's limits.
bool is_of_rounding_size(const CheckResult& check, Precision precision, double tolerance = 1);

/// Says so if they could, with a tolerance that would pass it, unless such a pass would prove little. Else
/// empty.
std::string rounding_miss(const StoredOutput& output, const CheckResult& check);

}  // namespace wavebench
