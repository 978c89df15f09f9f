// Two-sided rank tests for a shift, with the Hodges-Lehmann estimate and interval that go with each. They
// assume no shape for the noise, and one wild sample moves them no more than any other.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "compare/comparison.h"

namespace wavebench {

struct Shift {
  double estimate = 0;
  std::optional<Interval> interval{};  ///< At least 95%, if there are samples enough for one.
  double p_value = 1;                  ///< Against a shift of 0. Ties count against a shift.
  double margin_p_value = 1;           ///< Against a shift of the margin. 1 if the estimate is within it.
};

/// The logarithm, with 0 put far below every other value and yet finite.
double logarithm_of(double value);
std::vector<double> logarithms(std::vector<double> values);
/// The logarithm of `next` over `base`, pair by pair.
std::vector<double> log_ratios(const std::vector<double>& base, const std::vector<double>& next);

/// Mann-Whitney: how far `next` lies above `base`. Neither may be empty, and every value must be finite.
Shift rank_sum_test(std::vector<double> base, std::vector<double> next, double margin = 0);

/// Wilcoxon: how far the differences within pairs lie above 0. They must be finite, and at least one.
Shift signed_rank_test(std::vector<double> differences, double margin = 0);

/// The least p-values that so many samples can give.
double least_rank_sum_p(std::int64_t base_samples, std::int64_t new_samples);
double least_signed_rank_p(std::int64_t pairs);

/// Holm's correction. The chance that any true hypothesis gets a corrected value below p is at most p,
/// however the tests depend on each other.
std::vector<double> holm_corrected(const std::vector<double>& p_values);

}  // namespace wavebench
