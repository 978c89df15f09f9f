// The words that the formats of a comparison share. Names and reasons in them are not yet escaped.
#pragma once

#include <string>
#include <vector>

#include "compare/comparison.h"

namespace wavebench {

/// "threads: 2 in base, 4 in new".
std::string describe(const ContextDifference& difference);

/// "its error ratio grew from 0.012 to 0.4".
std::string describe(const ErrorGrowth& growth);

/// "+12.3% (+9.0% to +15.1%), from 1.20 ms to 1.35 ms".
std::string describe_change(const CaseComparison& item);

/// "GPU throttled in 0 base and 3 new samples", or "" if it was in none.
std::string describe_throttling(const CaseComparison& item);

/// Why the case is inconclusive, and whether it was throttled. "" if neither.
std::string describe_doubts(const CaseComparison& item);

/// "+9.0% to +15.1%", or "" if there is no interval.
std::string describe_interval(const CaseComparison& item);

/// How the samples were taken and judged, in one sentence.
std::string describe_method(const Comparison& comparison);

/// The cases with that verdict: slower and faster ones from the largest change down, others as they come.
std::vector<const CaseComparison*> cases_judged(const Comparison& comparison, SpeedVerdict verdict);

}  // namespace wavebench
