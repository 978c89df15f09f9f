// A check of limits in each format that `wavebench check` writes.
#pragma once

#include <string>
#include <vector>

#include "compare/limit_check.h"

namespace wavebench {

/// A sentence for each value that fails the check. Like the cells, they are not yet escaped.
std::vector<std::string> limit_faults(const LimitCheck& check);

/// The case, the metric, the value, the reference, the change and what is allowed.
std::vector<std::string> limit_cells(const CheckedValue& item);

std::string check_table(const LimitCheck& check);

/// For a pull request: what needs attention comes first, and long lists are cut.
std::string check_markdown(const LimitCheck& check);

/// results/check.schema.json is the formal definition.
std::string check_json(const LimitCheck& check);

/// A test for each case. It has a failure or an error exactly when the check does not pass.
std::string check_junit(const LimitCheck& check);

/// A row for each value, and for each case with no limit.
std::string check_csv(const LimitCheck& check);

}  // namespace wavebench
