// The likeliest reason for the output of pywt.cwt to differ from ours: its table has another size before
// version 1.9, and is rounded to f32 for float32 data.
#pragma once

#include <string>

#include "core/mask_recipes.h"
#include "validate/accuracy_rule.h"
#include "validate/stored_output.h"

namespace wavebench {

/// The cause of a `failure` of the masks of `spec`, if another of those tables accounts for it. Else empty.
std::string other_table(const StoredOutput& output, const MaskSpec& spec, const CheckResult& failure);

}  // namespace wavebench
