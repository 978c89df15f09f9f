#include "compare/trial_side.h"

#include <algorithm>
#include <utility>

#include "compare/verdict_rule.h"
#include "core/median.h"
#include "results/case_summary.h"

namespace wavebench {

std::optional<LaunchTime> TrialSide::record(const std::string& name, ResultFile launched) {
  const auto error_of = [](const Entry& entry) { return find_in(entry.counters, "error_ratio").value_or(0); };
  const bool throttled = std::ranges::any_of(launched.benchmarks, is_throttled);
  std::vector<double> times;
  for (Entry& entry : launched.benchmarks) {
    times.push_back(entry.real_seconds);
    if (!entry.counters.empty())
      counted_.push_back({.name = name, .launch = launches_, .counters = entry.counters});
    const auto kept = entries_.find(name);
    if (kept == entries_.end() || error_of(entry) > error_of(kept->second)) entries_[name] = std::move(entry);
  }
  ++launches_;
  launched.benchmarks.clear();
  untimed_.merge(launched, 0);
  if (!times.empty()) return LaunchTime{median(times), throttled};
  entries_.erase(name);
  return std::nullopt;
}

void TrialSide::forget(const std::string& name) {
  entries_.erase(name);
  for (auto* list : {&untimed_.failed, &untimed_.skipped})
    std::erase_if(*list, [&](const UntimedCase& item) { return item.name == name; });
}

bool TrialSide::oversubscribed(const std::string& name) const { return is_oversubscribed(entries_.at(name)); }

ResultFile TrialSide::results() const {
  ResultFile results = untimed_;
  for (const std::string& name : contender_.cases) {
    if (has_time(name)) results.benchmarks.push_back(entries_.at(name));
  }
  return results;
}

}  // namespace wavebench
