// The results of the conformance suite, as people read them.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "validate/conformance.h"

namespace wavebench {

/// The cells of a heading, and of a line for each result.
std::vector<std::vector<std::string>> conformance_table(std::span<const ConformanceResult> results);

/// Why cases were skipped, and the most telling failures, each part after a blank line. `repeat` says how to
/// run a failed case again.
std::string conformance_reasons(const ConformanceResult& result,
                                const std::function<std::string(const CaseNote&)>& repeat);

}  // namespace wavebench
