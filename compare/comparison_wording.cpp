#include "compare/comparison_wording.h"

#include <algorithm>
#include <cmath>

#include "compare/verdict_rule.h"
#include "core/text.h"
#include "core/wording.h"
#include "results/job_fields.h"
#include "results/terminal_table.h"

namespace wavebench {

std::string describe(const ContextDifference& difference) {
  return difference.field + ": " + difference.base_value + " in base, " + difference.new_value + " in new";
}

bool is_of_the_platform(const ContextDifference& difference) {
  return difference.field == "mpi_library" || difference.field.starts_with(tuning_prefix);
}

std::vector<std::string> platform_changes(const Comparison& comparison) {
  std::vector<std::string> lines;
  for (const ContextDifference& item : comparison.differences) {
    if (is_of_the_platform(item)) lines.push_back(describe(item));
  }
  for (const PlatformFinding& item : comparison.new_findings)
    lines.push_back("new finding " + item.name + ": " + item.detail);
  return lines;
}

std::vector<TitledList> opening_lists(const Comparison& comparison) {
  TitledList context{"The machine or the build differs, which may explain any change below", {}};
  for (const ContextDifference& item : comparison.differences) {
    if (!is_of_the_platform(item)) context.lines.push_back(describe(item));
  }
  return {{"The MPI library or the platform differs, which may explain any change below",
           platform_changes(comparison)},
          context};
}

std::string describe(const CounterComparison& item) {
  const auto text = [](std::optional<double> value) {
    return printed(value == std::round(value.value_or(0)) ? "%.15g" : "%.6g", value.value_or(0));
  };
  if (!item.new_value) return item.counter + " was " + text(item.base_value) + ", and is no longer reported";
  if (!item.base_value) return item.counter + " is " + text(item.new_value) + ", and has no base value";
  const double ratio = *item.new_value / *item.base_value;
  std::vector<std::string> notes;
  if (*item.base_value > 0 && std::isfinite(ratio)) notes.push_back(format_change(ratio));
  if (item.exact) notes.emplace_back("exact");
  notes.push_back((item.higher_is_worse ? "may rise " : "may fall ") +
                  printed("%.6g%%", 100 * item.tolerance));
  if (!item.reason.empty()) notes.push_back(item.reason);
  return with_note(item.counter + " went from " + text(item.base_value) + " to " + text(item.new_value),
                   join(notes, "; "));
}

std::vector<std::string> counters_judged(const Comparison& comparison, CounterVerdict verdict) {
  std::vector<std::string> lines;
  for (const CounterComparison& item : comparison.counters) {
    if (item.verdict == verdict) lines.push_back(item.name + ": " + describe(item));
  }
  return lines;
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

std::string describe_own_threshold(const CaseComparison& item, const CompareOptions& options) {
  return item.threshold == options.threshold ? "" : printed("threshold %.6g%%", 100 * item.threshold);
}

std::string describe_method(const Comparison& comparison) {
  const auto apart =
      static_cast<std::size_t>(std::ranges::count(comparison.cases, false, &CaseComparison::took_turns));
  const std::string pairs = apart == comparison.cases.size() ? "launch by launch"
                            : apart == 0                     ? "in turns"
                                         : "in turns, but " + count_text(apart, "case") + " launch by launch";
  const bool has_own = std::ranges::any_of(comparison.cases, [&](const CaseComparison& item) {
    return item.threshold != comparison.options.threshold;
  });
  const bool has_aggregates = std::ranges::any_of(comparison.cases, &CaseComparison::from_aggregates);
  return (comparison.interleaved ? "Interleaved pairs, " + pairs : "Separate recordings") +
         "; changes within " + printed("%.6g", 100 * comparison.options.threshold) + "% do not count" +
         (has_own ? ", unless a case has its own threshold" : "") + "; intervals are 95%." +
         (has_aggregates ? " Where a file has only aggregates, the means are compared by Welch's test." : "");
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
