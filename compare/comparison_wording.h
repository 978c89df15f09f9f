// The words that the formats of a comparison share. Names and reasons in them are not yet escaped.
#pragma once

#include <string>
#include <vector>

#include "compare/comparison.h"
#include "compare/titled_list.h"

namespace wavebench {

/// "threads: 2 in base, 4 in new".
std::string describe(const ContextDifference& difference);

/// Whether it is the MPI library or its tuning, which `platform_changes` has.
bool is_of_the_platform(const ContextDifference& difference);

/// A line for a changed MPI library, each changed tuning variable and each new finding. Every format says
/// them first.
std::vector<std::string> platform_changes(const Comparison& comparison);

/// Those lines, and then the other differences of the machine and the build.
std::vector<TitledList> opening_lists(const Comparison& comparison);

/// "allocs_per_iter went from 0 to 5 (exact; may rise 5%)".
std::string describe(const CounterComparison& item);

/// "name: " and the above, for each counter with that verdict.
std::vector<std::string> counters_judged(const Comparison& comparison, CounterVerdict verdict);

/// "its error ratio grew from 0.012 to 0.4".
std::string describe(const ErrorGrowth& growth);

/// "+12.3% (+9.0% to +15.1%), from 1.20 ms to 1.35 ms".
std::string describe_change(const CaseComparison& item);

/// "GPU throttled in 0 base and 3 new samples", or "" if it was in none.
std::string describe_throttling(const CaseComparison& item);

/// Why the case is inconclusive or gross, and whether it was throttled. "" if neither.
std::string describe_doubts(const CaseComparison& item);

/// "+9.0% to +15.1%", or "" if there is no interval.
std::string describe_interval(const CaseComparison& item);

/// "threshold 20%" if the case has its own, or else "".
std::string describe_own_threshold(const CaseComparison& item, const CompareOptions& options);

/// How the samples were taken and judged, in one sentence.
std::string describe_method(const Comparison& comparison);

/// The cases with that verdict: slower and faster ones from the largest change down, others as they come.
std::vector<const CaseComparison*> cases_judged(const Comparison& comparison, SpeedVerdict verdict);

}  // namespace wavebench
