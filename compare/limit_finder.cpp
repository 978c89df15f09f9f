#include "compare/limit_finder.h"

#include <algorithm>
#include <utility>

namespace wavebench {

LimitFinder::LimitFinder(std::vector<Limit> limits) : limits_(std::move(limits)) {
  std::vector<CaseFilter> patterns;
  for (std::size_t i = 0; i < limits_.size(); ++i) {
    const Limit& limit = limits_[i];
    if (limit.pattern) patterns.push_back(*limit.pattern);
    (limit.pattern ? with_pattern_ : named_[limit.name]).push_back(i);
  }
  patterns_ = CaseFilterSet(std::move(patterns));
}

std::vector<std::size_t> LimitFinder::matching(const std::string& name) const {
  const auto named = named_.find(name);
  std::vector<std::size_t> indices = named == named_.end() ? std::vector<std::size_t>{} : named->second;
  for (const std::size_t pattern : patterns_.matching(name)) indices.push_back(with_pattern_[pattern]);
  std::ranges::sort(indices);
  return indices;
}

Groups<MetricLimits> LimitFinder::by_metric(const std::vector<std::size_t>& indices) const {
  Groups<MetricLimits> metrics;
  for (const std::size_t index : indices) {
    const Limit& limit = limits_[index];
    MetricLimits& held = metrics[limit.metric];
    if (limit.reference) held.reference = {*limit.reference * limit.unit.scale, index};
    if (limit.lower) held.lower = {*limit.lower, index};
    if (limit.upper) held.upper = {*limit.upper, index};
    if (limit.min) held.min = {*limit.min * limit.unit.scale, index};
    if (limit.max) held.max = {*limit.max * limit.unit.scale, index};
    if (!limit.unit.name.empty()) held.unit = limit.unit;
  }
  return metrics;
}

}  // namespace wavebench
