#include "compare/comparison_wording.h"

#include <algorithm>

#include "compare/verdict_rule.h"
#include "core/wording.h"
#include "results/terminal_table.h"

namespace wavebench {

std::string describe(const ContextDifference& difference) {
  return difference.field + ": " + difference.base_value + " in base, " + difference.new_value + " in new";
}

std::string describe(const ErrorGrowth& growth) {
  return "its error ratio grew from " + printed("%.2g", growth.base_error_ratio) + " to " +
         printed("%.2g", growth.new_error_ratio);
}

std::string describe_change(const CaseComparison& item) {
  return with_note(format_change(item.ratio), describe_interval(item)) + ", from " +
         format_seconds(item.base_seconds) + " to " + format_seconds(item.new_seconds);
}

std::string describe_throttling(const CaseComparison& item) {
  if (item.base_throttled + item.new_throttled == 0) return "";
  return "GPU throttled in " + std::to_string(item.base_throttled) + " base and " +
         std::to_string(item.new_throttled) + " new samples";
}

std::string describe_doubts(const CaseComparison& item) {
  const std::string throttling = describe_throttling(item);
  return item.reason + (item.reason.empty() || throttling.empty() ? "" : "; ") + throttling;
}

std::string describe_interval(const CaseComparison& item) {
  return item.interval ? format_change(item.interval->low) + " to " + format_change(item.interval->high) : "";
}

std::string describe_method(const Comparison& comparison) {
  return std::string(comparison.interleaved ? "Interleaved pairs" : "Separate recordings") +
         "; changes within " + printed("%.6g", 100 * comparison.options.threshold) +
         "% do not count; intervals are 95%.";
}

std::vector<const CaseComparison*> cases_judged(const Comparison& comparison, SpeedVerdict verdict) {
  std::vector<const CaseComparison*> cases;
  for (const CaseComparison& item : comparison.cases) {
    if (item.verdict == verdict) cases.push_back(&item);
  }
  if (verdict == SpeedVerdict::slower)
    std::ranges::stable_sort(cases, std::greater{}, &CaseComparison::ratio);
  if (verdict == SpeedVerdict::faster) std::ranges::stable_sort(cases, {}, &CaseComparison::ratio);
  return cases;
}

}  // namespace wavebench
