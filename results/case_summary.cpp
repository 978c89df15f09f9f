#include "results/case_summary.h"

#include <algorithm>
#include <map>

#include "core/median.h"

namespace wavebench {
namespace {

using Entries = std::vector<const Entry*>;

std::optional<double> floor_ratio(const Entries& entries, const Entries& floor) {
  std::vector<double> ratios;
  for (const Entry* entry : entries) {
    for (const Entry* limit : floor) {
      if (limit->launch == entry->launch && limit->repetition == entry->repetition &&
          limit->real_seconds > 0) {
        ratios.push_back(entry->real_seconds / limit->real_seconds);
      }
    }
  }
  if (ratios.empty()) return std::nullopt;
  return median(ratios);
}

CaseSummary summarise_case(const Entries& entries) {
  std::vector<double> times;
  std::map<std::string, std::vector<double>> counters;
  for (const Entry* entry : entries) {
    times.push_back(entry->real_seconds);
    for (const auto& [key, value] : entry->counters) counters[key].push_back(value);
  }
  CaseSummary summary{.name = entries.front()->name,
                      .samples = std::ssize(entries),
                      .median_seconds = median(times),
                      .min_seconds = std::ranges::min(times),
                      .max_seconds = std::ranges::max(times),
                      .labels = entries.front()->labels};
  for (const auto& [key, values] : counters) {
    summary.counters[key] =
        key == "error_ratio" || key == "rel_l2" ? std::ranges::max(values) : median(values);
  }
  return summary;
}

}  // namespace

std::vector<CaseSummary> summarise(const ResultFile& results) {
  std::vector<std::string_view> order;
  std::map<std::string_view, Entries> cases;
  for (const Entry& entry : results.benchmarks) {
    Entries& entries = cases[entry.name];
    if (entries.empty()) order.emplace_back(entry.name);
    entries.push_back(&entry);
  }
  std::vector<CaseSummary> summaries;
  for (const std::string_view name : order) {
    CaseSummary& summary = summaries.emplace_back(summarise_case(cases.at(name)));
    const auto floor = summary.labels.find("floor");
    if (floor != summary.labels.end() && cases.contains(floor->second)) {
      summary.floor_ratio = floor_ratio(cases.at(name), cases.at(floor->second));
    }
  }
  return summaries;
}

}  // namespace wavebench
