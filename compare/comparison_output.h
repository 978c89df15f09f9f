// A comparison in each format that `wavebench compare` writes.
#pragma once

#include <string>

#include "compare/comparison.h"

namespace wavebench {

std::string comparison_table(const Comparison& comparison);

/// For a pull request: the outcome and what needs attention, with long lists cut so that a comment holds it.
std::string comparison_markdown(const Comparison& comparison);

/// results/comparison.schema.json is the formal definition.
std::string comparison_json(const Comparison& comparison);

/// A test for each case. It has a failure or an error exactly when the gate does not pass.
std::string comparison_junit(const Comparison& comparison);

/// A row for each case, timed or not.
std::string comparison_csv(const Comparison& comparison);

}  // namespace wavebench
