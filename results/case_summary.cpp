#include "results/case_summary.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/median.h"
#include "core/text.h"
#include "results/case_id.h"
#include "results/groups.h"

namespace wavebench {
namespace {

using Entries = std::vector<const Entry*>;

/// The median of their times over those of `base` in the same launches.
std::optional<double> launch_ratio(const Entries& entries, const Entries& base) {
  std::vector<double> ratios;
  for (const Entry* entry : entries) {
    for (const Entry* limit : base) {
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
  std::vector<double> cpu_times;
  std::map<std::string, std::vector<double>> counters;
  for (const Entry* entry : entries) {
    times.push_back(entry->real_seconds);
    cpu_times.push_back(entry->cpu_seconds);
    for (const auto& [key, value] : entry->counters) counters[key].push_back(value);
  }
  CaseSummary summary{.name = entries.front()->name,
                      .samples = std::ssize(entries),
                      .median_seconds = median(times),
                      .min_seconds = std::ranges::min(times),
                      .max_seconds = std::ranges::max(times),
                      .labels = entries.front()->labels};
  if (const std::optional<SampleSummary>& kept = entries.front()->summary; kept && entries.size() == 1) {
    summary.samples = kept->count;
    summary.relative_deviation = times[0] > 0 ? kept->deviation_seconds / times[0] : 0;
  }
  summary.cpu_seconds = median(cpu_times);
  for (const auto& [key, values] : counters) {
    summary.counters[key] =
        key == "error_ratio" || key == "rel_l2" ? std::ranges::max(values) : median(values);
  }
  std::set<std::string> reasons;
  for (const Entry* entry : entries) {
    if (entry->labels.contains("unblocked")) summary.labels["unblocked"] = "true";
    if (!is_throttled(*entry)) continue;
    ++summary.throttled_samples;
    for (const std::string_view reason : split(entry->labels.at("throttled"), ','))
      reasons.emplace(trim(reason));
  }
  if (!reasons.empty()) summary.labels["throttled"] = join({reasons.begin(), reasons.end()}, ", ");
  return summary;
}

/// Cases with one floor do one job, on one number of threads.
void add_best_peers(std::vector<CaseSummary>& summaries, const Groups<Entries>& cases) {
  for (const CaseSummary& peer : summaries) {
    if (!peer.labels.contains("peer") || !peer.labels.contains("floor") || peer.is_far_below_floor())
      continue;
    for (CaseSummary& own : summaries) {
      if (own.labels.contains("peer") || find_in(own.labels, "floor") != peer.labels.at("floor")) continue;
      const std::optional<double> speed = launch_ratio(*cases.find(peer.name), *cases.find(own.name));
      if (speed && (!own.best_peer || *speed < own.best_peer->speed))
        own.best_peer = {CaseId::parse(peer.name).subject, *speed};
    }
  }
}

}  // namespace

std::vector<std::string> CaseSummary::gpu_notes() const {
  std::vector<std::string> notes;
  if (labels.contains("unblocked")) notes.emplace_back("with launch latency");
  if (const auto reasons = find_in(labels, "throttled")) {
    notes.push_back("throttled in " + std::to_string(throttled_samples) + " of " + std::to_string(samples) +
                    ": " + *reasons);
  }
  return notes;
}

std::vector<CaseSummary> summarise(const ResultFile& results) {
  Groups<Entries> cases;
  for (const Entry& entry : results.benchmarks) cases[entry.name].push_back(&entry);
  std::vector<CaseSummary> summaries;
  for (const auto& [name, entries] : cases) {
    CaseSummary& summary = summaries.emplace_back(summarise_case(entries));
    const auto label = find_in(summary.labels, "floor");
    if (const Entries* floor = label ? cases.find(*label) : nullptr)
      summary.floor_ratio = launch_ratio(entries, *floor);
  }
  add_best_peers(summaries, cases);
  return summaries;
}

}  // namespace wavebench
