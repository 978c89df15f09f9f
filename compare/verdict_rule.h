// From results to verdicts: the steps that separate files and interleaved pairs share.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compare/comparison.h"
#include "compare/rank_tests.h"

namespace wavebench {

/// The most that a comparison may risk calling any case slower or faster by chance.
inline constexpr double false_alarm_rate = 0.05;

/// So that a change of exactly the threshold has the same verdict in whatever units the times came.
inline constexpr double rounding = 1e-9;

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

/// Applies Holm's correction to the cases' p-values.
void correct_p_values(const std::vector<CaseComparison*>& cases);

/// Sets the verdicts of the tested cases, and the reasons of the inconclusive ones, from their ratios and
/// corrected p-values. To be slower or faster, a case must also pass the test against its threshold, which is
/// corrected here, for `looks` too. It may be called again when some of the cases have more samples.
void judge(const std::vector<CaseComparison*>& cases, int looks);

/// From the least to the greatest.
Interval range_of(const std::vector<double>& samples);

/// Calls an inconclusive case slower or faster if the ranges of its samples lie further apart than both
/// `max_ratio` and its threshold.
void judge_gross_change(CaseComparison& item, Interval base, Interval next, std::optional<double> max_ratio);

/// Makes the case inconclusive for want of samples.
void set_too_few(CaseComparison& item, std::int64_t needed);

/// The ratio with that logarithm. It stays finite for absurd times, since JSON has no infinity.
double ratio_of(double logarithm);

/// Whether the ratio with that logarithm is slower by more than the threshold.
bool is_beyond(double logarithm, double threshold);

/// "+12.3%" for a ratio of 1.123.
std::string format_change(double ratio);

}  // namespace wavebench
