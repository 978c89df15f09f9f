// From results to verdicts: the steps that separate files and interleaved pairs share.
#pragma once

#include <string>
#include <vector>

#include "compare/comparison.h"
#include "compare/rank_tests.h"

namespace wavebench {

/// The most that a comparison may risk calling any case slower or faster by chance.
inline constexpr double false_alarm_rate = 0.05;

/// All of a comparison that needs no statistics: how the contexts differ, which cases came, went, failed or
/// were skipped, and which lost accuracy.
Comparison list_changes(const ResultFile& base, const ResultFile& next, const CompareOptions& options);

/// Whether more ranks than cores shared the machine, so that the time is the scheduler's.
bool is_oversubscribed(const Entry& entry);

/// The medians and counts of a case with at least one sample a side, in seconds. It is inconclusive so far,
/// and has a reason if no test may be made of it.
CaseComparison describe_samples(std::string name, const std::vector<double>& base,
                                const std::vector<double>& next, bool oversubscribed, double threshold);

/// The case's threshold, as a shift of logarithms.
double margin_of(const CaseComparison& item);

/// Sets the ratio, the interval and the uncorrected p-values from a shift of the times' logarithms.
void set_ratio(CaseComparison& item, const Shift& shift);

/// Sets the verdicts of the tested cases, and the reasons of the inconclusive ones, from their ratios and
/// corrected p-values. To be slower or faster, a case must also pass the test against its threshold, which is
/// corrected here, for `looks` too. It may be called again when some of the cases have more samples.
void judge(const std::vector<CaseComparison*>& cases, int looks);

/// Makes the case inconclusive for want of samples.
void set_too_few(CaseComparison& item, std::int64_t needed);

/// "+12.3%" for a ratio of 1.123.
std::string format_change(double ratio);

}  // namespace wavebench
