#include "compare/comparison_wording.h"

#include <algorithm>
#include <array>
#include <cstdio>

#include "compare/verdict_rule.h"
#include "results/terminal_table.h"

namespace wavebench {
namespace {

std::string with_digits(double value, int digits) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.*g", digits, value);
  return text.data();
}

}  // namespace

std::string describe(const ContextDifference& difference) {
  return difference.field + ": " + difference.base_value + " in base, " + difference.new_value + " in new";
}

std::string describe(const ErrorGrowth& growth) {
  return "its error ratio grew from " + with_digits(growth.base_error_ratio, 2) + " to " +
         with_digits(growth.new_error_ratio, 2);
}

std::string describe_change(const CaseComparison& item) {
  return format_change(item.ratio) + (item.interval ? " (" + describe_interval(item) + ")" : "") + ", from " +
         format_seconds(item.base_seconds) + " to " + format_seconds(item.new_seconds);
}

std::string describe_interval(const CaseComparison& item) {
  return item.interval ? format_change(item.interval->low) + " to " + format_change(item.interval->high) : "";
}

std::string describe_method(const Comparison& comparison) {
  return std::string(comparison.interleaved ? "Interleaved pairs" : "Separate recordings") +
         "; changes within " + with_digits(100 * comparison.options.threshold, 6) +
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
