#include "compare/limit_rules.h"

#include <algorithm>
#include <iterator>

#include "core/wording.h"

namespace wavebench {
namespace {

// A comparison has samples of times and of counters, and not of these.
bool is_only_for_checks(const std::string& metric) { return metric == "cpu_time" || metric == "floor_ratio"; }

// In the order of the file.
std::vector<std::size_t> matching_either(const LimitFinder& limits, const std::string& name,
                                         const std::string& own_name) {
  if (own_name == name) return limits.matching(name);
  std::vector<std::size_t> indices;
  std::ranges::set_union(limits.matching(name), limits.matching(own_name), std::back_inserter(indices));
  return indices;
}

}  // namespace

std::vector<GateRule> limit_rules(const LimitFinder& limits, const std::string& name,
                                  const std::string& own_name) {
  static const CaseFilter any("");
  std::vector<GateRule> rules;
  for (const auto& [metric, held] : limits.by_metric(matching_either(limits, name, own_name))) {
    if (is_only_for_checks(metric)) continue;
    const bool is_time = metric == time_metric;
    if (is_bound(held.upper)) rules.push_back({any, is_time ? "" : metric, held.upper->value, true, true});
    if (is_bound(held.lower) && !is_time) rules.push_back({any, metric, held.lower->value, false, true});
  }
  return rules;
}

std::vector<std::string> unused_limit_advice(const LimitFinder& limits, const Comparison& comparison) {
  std::vector<bool> matched(limits.all().size());
  for (const CaseComparison& item : comparison.cases) {
    for (const std::size_t index : matching_either(limits, item.name, comparison.options.own_name(item.name)))
      matched[index] = true;
  }
  std::vector<std::size_t> unmatched;
  std::vector<std::size_t> for_checks;
  for (std::size_t i = 0; i < matched.size(); ++i) {
    const Limit& limit = limits.all()[i];
    const bool gates = !is_only_for_checks(limit.metric) && (limit.upper || limit.metric != time_metric);
    if (!matched[i]) {
      unmatched.push_back(i);
    } else if (limit.min || limit.max || (!gates && (limit.lower || limit.upper))) {
      for_checks.push_back(i);
    }
  }
  std::vector<std::string> advice;
  const auto add = [&advice](const std::vector<std::size_t>& indices, const char* what) {
    if (!indices.empty())
      advice.push_back(count_text(indices.size(), "limit") + ", such as " + limit_place(indices.front()) +
                       ", " + what);
  };
  add(unmatched, "matched no compared case.");
  add(for_checks, "set a bound that only 'wavebench check' holds a run to.");
  return advice;
}

}  // namespace wavebench
