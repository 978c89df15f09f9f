// What a bare pass or failure of another program's output would hide. docs/accuracy.md has both rules.
#pragma once

#include <string>

#include "validate/accuracy_rule.h"
#include "validate/stored_output.h"

namespace wavebench {

/// Says that a pass proves little, why, and what to do about it. Empty if the limit is well below the
/// variation of the true rows. It does not read the output.
std::string weak_pass_warning(const StoredOutput& output);

/// Says so if the failure `check` is of the size of rounding errors, with a tolerance that would pass it.
/// Else empty.
std::string rounding_miss(const StoredOutput& output, const CheckResult& check);

}  // namespace wavebench
