#include "compare/comparison_output.h"
#include "compare/comparison_wording.h"
#include "compare/junit_suite.h"
#include "core/wording.h"

namespace wavebench {
namespace {

using Result = TestResult;

Result result_of(const CaseComparison& item, const CompareOptions& options) {
  if (item.verdict == SpeedVerdict::slower) return Result::failure;
  if (item.verdict != SpeedVerdict::inconclusive) return Result::passed;
  return item.gated && options.fail_on_inconclusive ? Result::error : Result::skipped;
}

Result result_of(const CounterComparison& item, const CompareOptions& options) {
  if (item.verdict == CounterVerdict::worse) return Result::failure;
  if (item.verdict == CounterVerdict::missing)
    return options.fail_on_missing ? Result::failure : Result::skipped;
  if (item.verdict == CounterVerdict::added) return Result::skipped;
  if (item.verdict != CounterVerdict::inconclusive) return Result::passed;
  return item.gated && options.fail_on_inconclusive ? Result::error : Result::skipped;
}

JunitSuite tests_of(const Comparison& comparison) {
  JunitSuite suite;
  for (const std::string& line : platform_changes(comparison))
    suite.add("(the platform)", Result::skipped, line);
  for (const CaseComparison& item : comparison.cases) {
    suite.add(item.name, result_of(item, comparison.options),
              with_note(to_string(item.verdict), describe_doubts(item)) + ": " + describe_change(item));
  }
  for (const CounterComparison& item : comparison.counters) {
    suite.add(with_note(item.name, item.counter), result_of(item, comparison.options),
              to_string(item.verdict) + ": " + describe(item));
  }
  const Result absent = comparison.options.fail_on_missing ? Result::failure : Result::skipped;
  for (const auto& item : comparison.less_accurate) suite.add(item.name, Result::failure, describe(item));
  for (const auto& [name, reason] : comparison.newly_failed)
    suite.add(name, Result::failure, "newly failed: " + reason);
  for (const auto& [name, reason] : comparison.still_failed)
    suite.add(name, Result::skipped, "failed before too: " + reason);
  for (const auto& [name, reason] : comparison.newly_skipped)
    suite.add(name, absent, "newly skipped: " + reason);
  for (const std::string& name : comparison.missing) suite.add(name, absent, "missing");
  for (const std::string& name : comparison.added) suite.add(name, Result::skipped, "added: no base time");
  // Otherwise a gate that could decide nothing would show as a run of harmless skips.
  if (outcome(comparison) == GateOutcome::undecided)
    suite.add("(the gate)", Result::error, headline(comparison));
  return suite;
}

}  // namespace

std::string comparison_junit(const Comparison& comparison) {
  std::vector<std::string> notes = platform_changes(comparison);
  for (const ContextDifference& item : comparison.differences) {
    if (!is_of_the_platform(item)) notes.push_back(describe(item));
  }
  notes.insert(notes.end(), {headline(comparison), describe_method(comparison)});
  notes.insert(notes.end(), comparison.advice.begin(), comparison.advice.end());
  return tests_of(comparison).xml("compare", notes);
}

}  // namespace wavebench
