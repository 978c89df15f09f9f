#include "compare/comparison.h"

#include <algorithm>
#include <array>

#include "core/text.h"
#include "core/wording.h"

namespace wavebench {
namespace {

std::size_t count(const Comparison& comparison, SpeedVerdict verdict) {
  return static_cast<std::size_t>(std::ranges::count(comparison.cases, verdict, &CaseComparison::verdict));
}

std::vector<std::string> causes_of_failure(const Comparison& comparison) {
  std::vector<std::string> causes;
  const auto add = [&](std::size_t cases, const std::string& what) {
    if (cases > 0) causes.push_back(count_text(cases, "case") + " " + what);
  };
  add(count(comparison, SpeedVerdict::slower), "slower");
  add(comparison.newly_failed.size(), "newly failed");
  add(comparison.less_accurate.size(), "less accurate");
  if (comparison.options.fail_on_missing) {
    add(comparison.missing.size(), "missing");
    add(comparison.newly_skipped.size(), "newly skipped");
  }
  return causes;
}

// Empty if the comparison is decided.
std::string cause_of_doubt(const Comparison& comparison) {
  if (!comparison.partial.empty()) return "the comparison is partial, because " + comparison.partial;
  if (comparison.cases.empty()) return "the two sides have no timed case in common";
  if (count(comparison, SpeedVerdict::inconclusive) == comparison.cases.size())
    return "every case is inconclusive";
  const auto open =
      static_cast<std::size_t>(std::ranges::count_if(comparison.cases, [](const CaseComparison& item) {
        return item.gated && item.verdict == SpeedVerdict::inconclusive;
      }));
  if (open == 0 || !comparison.options.fail_on_inconclusive) return "";
  return count_text(open, "case") + " inconclusive, under --fail-on-inconclusive";
}

bool decided_only_limits(const Comparison& comparison) {
  return !std::ranges::all_of(comparison.cases, &CaseComparison::is_limit) &&
         std::ranges::all_of(comparison.cases, [](const CaseComparison& item) {
           return item.is_limit() || item.verdict == SpeedVerdict::inconclusive;
         });
}

std::string outcome_sentence(const Comparison& comparison) {
  if (const auto causes = causes_of_failure(comparison); !causes.empty()) {
    return "Failed: " + join(causes, ", ") +
           (comparison.partial.empty() ? "" : "; and " + cause_of_doubt(comparison)) + ".";
  }
  if (const std::string doubt = cause_of_doubt(comparison); !doubt.empty())
    return "Undecided: " + doubt + ".";
  std::vector<std::string> counts;
  for (const SpeedVerdict verdict :
       {SpeedVerdict::faster, SpeedVerdict::unchanged, SpeedVerdict::inconclusive}) {
    if (const std::size_t cases = count(comparison, verdict); cases > 0) {
      counts.push_back(std::to_string(cases) + " " + to_string(verdict));
    }
  }
  return "Passed: no regression found in " + count_text(comparison.cases.size(), "case") + " (" +
         join(counts, ", ") + ")." +
         (decided_only_limits(comparison) ? " But only limit/ cases were decided." : "");
}

}  // namespace

std::string to_string(SpeedVerdict verdict) {
  return std::array{"slower", "faster", "unchanged", "inconclusive"}.at(static_cast<std::size_t>(verdict));
}

std::string to_string(GateOutcome outcome) {
  return std::array{"passed", "failed", "undecided"}.at(static_cast<std::size_t>(outcome));
}

double CompareOptions::threshold_of(const std::string& name) const {
  double found = threshold;
  for (const GateRule& rule : rules) {
    if (rule.counter.empty() && rule.pattern.matches(name)) found = rule.tolerance.value_or(threshold);
  }
  return found;
}

GateOutcome outcome(const Comparison& comparison) {
  if (!causes_of_failure(comparison).empty()) return GateOutcome::failed;
  return cause_of_doubt(comparison).empty() ? GateOutcome::passed : GateOutcome::undecided;
}

std::string headline(const Comparison& comparison) {
  const auto throttled = static_cast<std::size_t>(
      std::ranges::count_if(comparison.cases, &CaseComparison::changed_while_throttled));
  return outcome_sentence(comparison) +
         (throttled == 0 ? "" : " The GPU was throttled in " + count_text(throttled, "changed case") + ".");
}

}  // namespace wavebench
