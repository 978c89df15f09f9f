#include "compare/comparison.h"

#include <algorithm>
#include <array>
#include <initializer_list>

#include "compare/counter_gates.h"
#include "compare/limit_rules.h"
#include "compare/verdict_rule.h"
#include "core/text.h"
#include "core/wording.h"

namespace wavebench {
namespace {

std::size_t count(const Comparison& comparison, SpeedVerdict verdict) {
  return static_cast<std::size_t>(std::ranges::count(comparison.cases, verdict, &CaseComparison::verdict));
}

std::size_t count(const Comparison& comparison, CounterVerdict verdict) {
  return static_cast<std::size_t>(
      std::ranges::count(comparison.counters, verdict, &CounterComparison::verdict));
}

// Whether a counter can pass a comparison in which no time was decided. A rate only repeats the time, and a
// limits file gates every counter that a run had, constants too.
bool decided_a_counter(const Comparison& comparison) {
  return std::ranges::any_of(comparison.counters, [](const CounterComparison& item) {
    return !item.from_limits && !is_timed(item.counter) &&
           (item.verdict == CounterVerdict::unchanged || item.verdict == CounterVerdict::better);
  });
}

// "2 unchanged, 1 inconclusive".
template <class Verdict>
std::string tally(const Comparison& comparison, std::initializer_list<Verdict> verdicts) {
  std::vector<std::string> counts;
  for (const Verdict verdict : verdicts) {
    if (const std::size_t found = count(comparison, verdict); found > 0)
      counts.push_back(std::to_string(found) + " " + to_string(verdict));
  }
  return join(counts, ", ");
}

std::vector<std::string> causes_of_failure(const Comparison& comparison) {
  std::vector<std::string> causes;
  const auto add = [&](std::size_t found, const std::string& what, const char* noun = "case") {
    if (found > 0) causes.push_back(count_text(found, noun) + " " + what);
  };
  add(count(comparison, SpeedVerdict::slower), "slower");
  add(comparison.newly_failed.size(), "newly failed");
  add(comparison.less_accurate.size(), "less accurate");
  add(count(comparison, CounterVerdict::worse), "worse", "counter");
  if (comparison.options.fail_on_missing) {
    add(comparison.missing.size(), "missing");
    add(comparison.newly_skipped.size(), "newly skipped");
    add(count(comparison, CounterVerdict::missing), "missing", "counter");
  }
  return causes;
}

// Empty if the comparison is decided.
std::string cause_of_doubt(const Comparison& comparison) {
  if (!comparison.partial.empty()) return "the comparison is partial, because " + comparison.partial;
  if (comparison.cases.empty()) return "the two sides have no timed case in common";
  if (undecided_cases(comparison) == comparison.cases.size() && !decided_a_counter(comparison))
    return "every case is inconclusive";
  if (!comparison.options.fail_on_inconclusive) return "";
  std::vector<std::string> open;
  const auto add = [&open](const auto& items, const char* noun) {
    const auto found = std::ranges::count_if(items, [](const auto& item) {
      return item.gated && item.verdict == decltype(item.verdict)::inconclusive;
    });
    if (found > 0) open.push_back(count_text(static_cast<std::size_t>(found), noun));
  };
  add(comparison.cases, "case");
  add(comparison.counters, "counter");
  return open.empty() ? "" : join(open, " and ") + " inconclusive, under --fail-on-inconclusive";
}

bool decided_only_limits(const Comparison& comparison) {
  return !decided_a_counter(comparison) &&
         !std::ranges::all_of(comparison.cases, &CaseComparison::is_limit) &&
         std::ranges::all_of(comparison.cases, [](const CaseComparison& item) {
           return item.is_limit() || item.verdict == SpeedVerdict::inconclusive;
         });
}

// So that a pass does not hide a large rise that had too few samples.
std::string worst_undecided(const Comparison& comparison) {
  double worst = 0;
  for (const CaseComparison& item : comparison.cases) {
    if (item.verdict == SpeedVerdict::inconclusive && item.gated && !item.is_limit() &&
        item.ratio > 1 + item.threshold)
      worst = std::max(worst, item.ratio);
  }
  return worst == 0 ? "" : ", with changes of up to " + format_change(worst);
}

std::string outcome_sentence(const Comparison& comparison) {
  if (const auto causes = causes_of_failure(comparison); !causes.empty()) {
    return "Failed: " + join(causes, ", ") +
           (comparison.partial.empty() ? "" : "; and " + cause_of_doubt(comparison)) + ".";
  }
  if (const std::string doubt = cause_of_doubt(comparison); !doubt.empty())
    return "Undecided: " + doubt + ".";
  const std::string counters =
      tally(comparison, {CounterVerdict::better, CounterVerdict::unchanged, CounterVerdict::inconclusive,
                         CounterVerdict::missing, CounterVerdict::added});
  return "Passed: no regression found in " + count_text(comparison.cases.size(), "case") + " (" +
         tally(comparison, {SpeedVerdict::faster, SpeedVerdict::unchanged, SpeedVerdict::inconclusive}) +
         "). " + std::to_string(undecided_cases(comparison)) + " of " +
         std::to_string(comparison.cases.size()) + " left undecided" + worst_undecided(comparison) + "." +
         (counters.empty() ? "" : " Counters: " + counters + ".") +
         (decided_only_limits(comparison) ? " But only limit/ cases were decided." : "");
}

}  // namespace

std::string to_string(SpeedVerdict verdict) {
  return std::array{"slower", "faster", "unchanged", "inconclusive"}.at(static_cast<std::size_t>(verdict));
}

std::string to_string(CounterVerdict verdict) {
  return std::array{"worse", "better", "unchanged", "inconclusive", "missing", "added"}.at(
      static_cast<std::size_t>(verdict));
}

std::string to_string(GateOutcome outcome) {
  return std::array{"passed", "failed", "undecided"}.at(static_cast<std::size_t>(outcome));
}

std::string CompareOptions::own_name(const std::string& name) const {
  const auto found = own_names.find(name);
  return found == own_names.end() ? name : found->second;
}

bool CompareOptions::matches(const CaseFilter& pattern, const std::string& name) const {
  return pattern.matches(name) || (own_names.contains(name) && pattern.matches(own_name(name)));
}

std::vector<GateRule> CompareOptions::rules_of(const std::string& name) const {
  std::vector<GateRule> found = limits ? limit_rules(*limits, name, own_name(name)) : std::vector<GateRule>{};
  for (const GateRule& rule : rules) {
    if (!matches(rule.pattern, name)) continue;
    std::erase_if(found, [&rule](const GateRule& earlier) { return earlier.counter == rule.counter; });
    found.push_back(rule);
  }
  return found;
}

double CompareOptions::threshold_of(const std::string& name) const {
  for (const GateRule& rule : rules_of(name)) {
    if (rule.counter.empty()) return rule.tolerance.value_or(threshold);
  }
  return threshold;
}

GateOutcome outcome(const Comparison& comparison) {
  if (!causes_of_failure(comparison).empty()) return GateOutcome::failed;
  return cause_of_doubt(comparison).empty() ? GateOutcome::passed : GateOutcome::undecided;
}

std::size_t undecided_cases(const Comparison& comparison) {
  return count(comparison, SpeedVerdict::inconclusive);
}

std::string headline(const Comparison& comparison) {
  const auto throttled = static_cast<std::size_t>(
      std::ranges::count_if(comparison.cases, &CaseComparison::changed_while_throttled));
  return outcome_sentence(comparison) +
         (throttled == 0 ? "" : " The GPU was throttled in " + count_text(throttled, "changed case") + ".");
}

}  // namespace wavebench
