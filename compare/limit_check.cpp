#include "compare/limit_check.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <set>

#include "compare/limit_finder.h"
#include "compare/verdict_rule.h"
#include "core/error.h"
#include "core/text.h"
#include "core/wording.h"
#include "results/case_summary.h"

namespace wavebench {
namespace {

// Converting units rounds, and 1.1 ms must not be above a limit of 1100 us.
bool exceeds(double value, double bound) {
  return value - bound > 8 * std::numeric_limits<double>::epsilon() * std::abs(bound);
}

Counters metrics_of(const CaseSummary& summary) {
  Counters metrics = summary.counters;
  metrics[time_metric] = summary.median_seconds;
  if (summary.cpu_seconds > 0) metrics["cpu_time"] = summary.cpu_seconds;
  if (summary.floor_ratio) metrics.emplace("floor_ratio", *summary.floor_ratio);
  return metrics;
}

void judge_value(const CaseSummary& summary, const Counters& metrics, CheckedValue& item) {
  item.value = find_in(metrics, item.metric);
  if (!item.value) {
    item.verdict = LimitVerdict::missing;
    item.note = "the case has only " + join(texts_of(metrics, &Counters::value_type::first), ", ");
    return;
  }
  item.samples = summary.samples;
  if (item.high && exceeds(*item.value, *item.high)) item.verdict = LimitVerdict::above;
  if (item.low && exceeds(*item.low, *item.value)) item.verdict = LimitVerdict::below;
  std::vector<std::string> notes = summary.gpu_notes();
  if (summary.labels.contains("oversubscribed")) notes.emplace_back("oversubscribed");
  item.note = join(notes, ", ");
}

// Finds each case's bounds, and keeps track of the limits that were of use.
class BoundsInUse {
 public:
  explicit BoundsInUse(const std::vector<Limit>& limits)
      : limits_(limits), finder_(limits), matched_(limits.size()), used_(limits.size()) {}

  // One for each metric that has a bound, with no value yet.
  std::vector<CheckedValue> of_case(const std::string& name) {
    const std::vector<std::size_t> indices = finder_.matching(name);
    for (const std::size_t index : indices) matched_[index] = true;
    std::vector<CheckedValue> values;
    for (const auto& [metric, held] : finder_.by_metric(indices)) {
      CheckedValue item{.name = name, .metric = metric, .unit = held.unit};
      set_bounds(held, item);
      if (item.low || item.high) values.push_back(std::move(item));
    }
    return values;
  }

  void report_unused(LimitCheck& check) const {
    const CaseFilter& filter = check.options.filter;
    for (std::size_t i = 0; i < limits_.size(); ++i) {
      const Limit& limit = limits_[i];
      if (used_[i] || (!limit.pattern && !filter.matches(limit.name))) continue;
      const std::string name = limit.pattern ? limit.pattern->text() : limit.name;
      const bool has_amount =
          limit.reference || std::isfinite(limit.min.value_or(NAN)) || std::isfinite(limit.max.value_or(NAN));
      // A pattern may be for cases that the filter leaves out.
      if (!matched_[i] && has_amount && (!limit.pattern || filter.text().empty())) {
        check.values.push_back(
            {.name = name,
             .metric = limit.metric,
             .verdict = LimitVerdict::unmatched,
             .note = limit.pattern ? "no case matches this pattern" : "the run has no such case",
             .limits = {i}});
        continue;
      }
      check.idle.push_back(limit_place(i) + ", for " + quote(name) + ": " +
                           (!matched_[i] ? "it matches no case"
                            : has_amount ? "later limits replace it"
                                         : "its cases have no reference, or later limits replace it"));
    }
  }

 private:
  void set_bounds(const MetricLimits& held, CheckedValue& item) {
    std::set<std::size_t> sources;
    if (held.reference) {
      if (!held.lower && !held.upper) {
        throw InputError(limit_place(held.reference->limit) + " gives " + quote(item.name) +
                         " a reference and no tolerance: add 'upper', 'lower' or 'tolerance'");
      }
      const double reference = held.reference->value;
      item.reference = reference;
      if (is_bound(held.lower)) item.low = reference - std::abs(reference) * held.lower->value;
      if (is_bound(held.upper)) item.high = reference + std::abs(reference) * held.upper->value;
      for (const auto& number : {held.reference, held.lower, held.upper}) {
        if (number) sources.insert(number->limit);
      }
    }
    if (is_bound(held.min)) item.low = std::max(held.min->value, item.low.value_or(held.min->value));
    if (is_bound(held.max)) item.high = std::min(held.max->value, item.high.value_or(held.max->value));
    for (const auto& number : {held.min, held.max}) {
      if (number) sources.insert(number->limit);
    }
    for (const std::size_t index : sources) used_[index] = true;
    item.limits.assign(sources.begin(), sources.end());
  }

  const std::vector<Limit>& limits_;
  LimitFinder finder_;
  std::vector<bool> matched_;
  std::vector<bool> used_;
};

std::size_t count_values(const LimitCheck& check, LimitVerdict verdict) {
  return static_cast<std::size_t>(std::ranges::count(check.values, verdict, &CheckedValue::verdict));
}

std::vector<std::string> broken_limits(const LimitCheck& check) {
  std::vector<std::string> causes;
  const auto add = [&](std::size_t count, const char* noun, const char* what) {
    if (count > 0) causes.push_back(count_text(count, noun) + " " + what);
  };
  add(count_values(check, LimitVerdict::above), "value", "above the limit");
  add(count_values(check, LimitVerdict::below), "value", "below the limit");
  add(count_values(check, LimitVerdict::failed), "case", "failed");
  add(count_values(check, LimitVerdict::skipped), "case", "skipped");
  add(count_values(check, LimitVerdict::missing), "value", "missing");
  add(count_values(check, LimitVerdict::unmatched), "limit", "matching no case");
  if (check.options.fail_on_uncovered) add(check.uncovered.size(), "case", "with no limit");
  return causes;
}

}  // namespace

std::string to_string(LimitVerdict verdict) {
  return std::array{"within", "above", "below", "failed", "skipped", "missing", "unmatched"}.at(
      static_cast<std::size_t>(verdict));
}

LimitCheck check_limits(const ResultFile& results, const LimitsFile& file, const LimitCheckOptions& options) {
  LimitCheck check{.options = options,
                   .platform = list_changes({.context = file.context, .findings = file.findings},
                                            {.context = results.context, .findings = results.findings}, {}),
                   .partial = results.is_partial()};
  BoundsInUse bounds(file.limits);
  for (const CaseSummary& summary : summarise(results)) {
    if (!options.filter.matches(summary.name)) continue;
    std::vector<CheckedValue> values = bounds.of_case(summary.name);
    if (values.empty()) check.uncovered.push_back(summary.name);
    const Counters metrics = metrics_of(summary);
    for (CheckedValue& item : values) {
      judge_value(summary, metrics, item);
      check.values.push_back(std::move(item));
    }
  }
  for (const auto& [name, reason] : results.failed) {
    if (!options.filter.matches(name)) continue;
    bounds.of_case(name);
    check.values.push_back({.name = name, .verdict = LimitVerdict::failed, .note = reason});
  }
  for (const auto& [name, reason] : results.skipped) {
    if (options.filter.matches(name) && !bounds.of_case(name).empty())
      check.values.push_back({.name = name, .verdict = LimitVerdict::skipped, .note = reason});
  }
  bounds.report_unused(check);
  return check;
}

GateOutcome outcome(const LimitCheck& check) {
  if (!broken_limits(check).empty()) return GateOutcome::failed;
  return check.partial || check.values.empty() ? GateOutcome::undecided : GateOutcome::passed;
}

std::string headline(const LimitCheck& check) {
  const std::vector<std::string> causes = broken_limits(check);
  const std::string within =
      count_text(count_values(check, LimitVerdict::within), "value") + " within limits";
  std::string text = !causes.empty()        ? "Failed: " + join(causes, ", ") + "; " + within
                     : check.values.empty() ? "Undecided: nothing was held to a limit"
                                            : (check.partial ? "Undecided: " : "Passed: ") + within;
  if (!check.options.fail_on_uncovered || check.uncovered.empty())
    text += "; " + count_text(check.uncovered.size(), "case") + " with no limit";
  if (!check.idle.empty()) text += "; " + count_text(check.idle.size(), "limit") + " with no effect";
  return text + (check.partial ? ". The run is partial, so it cannot pass." : ".");
}

}  // namespace wavebench
