// A limits file's tolerances, as the thresholds and counter gates of a comparison.
#pragma once

#include <string>
#include <vector>

#include "compare/comparison.h"
#include "compare/limit_finder.h"

namespace wavebench {

/// The rules for the case that has those names. A counter with a tolerance on both sides has two.
std::vector<GateRule> limit_rules(const LimitFinder& limits, const std::string& name,
                                  const std::string& own_name);

/// Sentences on the limits that the comparison made no use of.
std::vector<std::string> unused_limit_advice(const LimitFinder& limits, const Comparison& comparison);

}  // namespace wavebench
