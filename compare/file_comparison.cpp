// compare(): results that were recorded at different times, so that the machine may have changed between
// them.
#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "compare/comparison.h"
#include "compare/verdict_rule.h"
#include "core/median.h"
#include "core/wording.h"
#include "results/case_summary.h"
#include "results/groups.h"

namespace wavebench {
namespace {

// With only the samples that are needed, a single outlier hides a slowdown.
constexpr std::int64_t spare_samples = 3;

struct Samples {
  std::map<std::int64_t, std::vector<double>> launches;
  bool oversubscribed = false;
  std::set<std::int64_t> throttled_launches;

  // Repetitions share their process's luck with memory and cores, so they make one sample.
  std::vector<double> seconds() const {
    std::vector<double> samples;
    samples.reserve(launches.size());
    for (const auto& [launch, repetitions] : launches) samples.push_back(median(repetitions));
    return samples;
  }
};

Groups<Samples> samples_of(const ResultFile& results) {
  Groups<Samples> cases;
  for (const Entry& entry : results.benchmarks) {
    Samples& samples = cases[entry.name];
    samples.launches[entry.launch].push_back(entry.real_seconds);
    samples.oversubscribed |= is_oversubscribed(entry);
    if (is_throttled(entry)) samples.throttled_launches.insert(entry.launch);
  }
  return cases;
}

std::vector<double> logarithms(std::vector<double> values) {
  for (double& value : values) value = std::log(value);
  return values;
}

std::vector<CaseComparison> test_common_cases(const ResultFile& base, const ResultFile& next,
                                              const CompareOptions& options) {
  const Groups<Samples> before = samples_of(base);
  std::vector<CaseComparison> cases;
  for (const auto& [name, now] : samples_of(next)) {
    const Samples* then = before.find(name);
    if (then == nullptr) continue;
    const std::vector<double> old_times = then->seconds();
    const std::vector<double> new_times = now.seconds();
    CaseComparison& item = cases.emplace_back(describe_samples(
        name, old_times, new_times, then->oversubscribed || now.oversubscribed, options.threshold_of(name)));
    item.base_throttled = std::ssize(then->throttled_launches);
    item.new_throttled = std::ssize(now.throttled_launches);
    if (item.reason.empty())
      set_ratio(item, rank_sum_test(logarithms(old_times), logarithms(new_times), margin_of(item)));
  }
  return cases;
}

void judge_together(std::vector<CaseComparison>& cases) {
  std::vector<CaseComparison*> tested;
  std::vector<double> p_values;
  for (CaseComparison& item : cases) {
    if (!item.reason.empty()) continue;
    tested.push_back(&item);
    p_values.push_back(item.p_value);
  }
  if (tested.empty()) return;
  p_values = holm_corrected(p_values);
  const double level = false_alarm_rate / static_cast<double>(tested.size());
  std::int64_t needed = 1;
  while (least_rank_sum_p(needed, needed) > level) ++needed;

  std::vector<CaseComparison*> judged;
  for (std::size_t i = 0; i < tested.size(); ++i) {
    CaseComparison& item = *tested[i];
    item.p_value = p_values[i];
    if (least_rank_sum_p(item.base_samples, item.new_samples) > level) {
      set_too_few(item, needed);
    } else {
      judged.push_back(&item);
    }
  }
  judge(judged, 1);
}

// A case's change in one direction, as factors that are above 1 if it went that way.
struct Move {
  double least;
  double likely;
  double most;
};

Move move_of(const CaseComparison& item, SpeedVerdict direction) {
  const Interval range = item.interval.value_or(Interval{item.ratio, item.ratio});
  if (direction == SpeedVerdict::slower) return {range.low, item.ratio, range.high};
  return {1 / range.high, 1 / item.ratio, 1 / range.low};
}

// No change of ours touches what the limit/ cases time, so they show how the machine moved. Each feels only
// one of its troubles, such as a busy core or a busy memory bus, and so the one that moved most counts.
std::optional<Move> machine_move(const std::vector<CaseComparison>& cases, SpeedVerdict direction,
                                 double threshold) {
  std::optional<Move> machine;
  for (const CaseComparison& item : cases) {
    if (!item.is_limit() || !item.gated) continue;
    const Move move = move_of(item, direction);
    const bool is_clear = move.least > 1 && move.likely > 1 + threshold / 2;
    if (!is_clear && move.likely <= 1 + threshold) continue;
    machine = Move{.least = 1,
                   .likely = std::max(machine ? machine->likely : 1, move.likely),
                   .most = std::max(machine ? machine->most : 1, move.most)};
  }
  return machine;
}

void allow_for(const Move& machine, SpeedVerdict direction, Comparison& comparison) {
  bool explained_any = false;
  for (CaseComparison& item : comparison.cases) {
    if (item.verdict != direction) continue;
    const Move move = move_of(item, direction);
    if (move.least > machine.most && move.likely > machine.likely * (1 + item.threshold)) continue;
    item.verdict = SpeedVerdict::inconclusive;
    item.reason = (item.is_limit() ? "the machine was " : "the machine could explain its being ") +
                  to_string(direction);
    explained_any = true;
  }
  if (!explained_any) return;
  comparison.advice.push_back(
      "The limit/ cases moved by up to " +
      format_change(direction == SpeedVerdict::slower ? machine.likely : 1 / machine.likely) +
      ", so the machine itself was " + to_string(direction) +
      ". 'wavebench compare --ab BASE_BIN_DIR NEW_BIN_DIR' runs both builds in turn, which cancels that.");
}

void keep_matching(Comparison& comparison, const CaseFilter& filter) {
  const auto other_name = [&filter](const std::string& name) { return !filter.matches(name); };
  const auto other_case = [&filter](const auto& item) { return !filter.matches(item.name); };
  std::erase_if(comparison.cases, other_case);
  std::erase_if(comparison.newly_failed, other_case);
  std::erase_if(comparison.still_failed, other_case);
  std::erase_if(comparison.less_accurate, other_case);
  std::erase_if(comparison.newly_skipped, other_case);
  std::erase_if(comparison.added, other_name);
  std::erase_if(comparison.missing, other_name);
}

void advise(Comparison& comparison) {
  std::int64_t needed = 0;
  bool noisy = false;
  for (const CaseComparison& item : comparison.cases) {
    needed = std::max(needed, item.samples_needed);
    noisy |= item.verdict == SpeedVerdict::inconclusive && item.interval && item.samples_needed == 0;
  }
  if (needed > 0) {
    const std::string better = std::to_string(needed + spare_samples);
    comparison.advice.push_back(
        "A verdict among " + count_text(comparison.cases.size(), "case") + " needs at least " +
        std::to_string(needed) + " samples a side. Record both files with 'wavebench run --launches " +
        better + "', or plain Google Benchmark files with --benchmark_repetitions=" + better +
        " and without --benchmark_report_aggregates_only. Or use --ab, which launches what it needs.");
  } else if (noisy && comparison.advice.empty()) {
    comparison.advice.emplace_back(
        "To decide the inconclusive cases, record more samples or raise --threshold. Or use --ab, which runs "
        "both builds in turn and cancels much of the noise.");
  }
}

}  // namespace

Comparison compare(const ResultFile& base, const ResultFile& next, const CompareOptions& options,
                   const CaseFilter& filter) {
  Comparison comparison = list_changes(base, next, options);
  comparison.cases = test_common_cases(base, next, options);
  const std::optional<Move> slowing = machine_move(comparison.cases, SpeedVerdict::slower, options.threshold);
  const std::optional<Move> quickening =
      machine_move(comparison.cases, SpeedVerdict::faster, options.threshold);
  keep_matching(comparison, filter);
  judge_together(comparison.cases);
  if (slowing) allow_for(*slowing, SpeedVerdict::slower, comparison);
  if (quickening) allow_for(*quickening, SpeedVerdict::faster, comparison);
  advise(comparison);
  if (base.is_partial() || next.is_partial()) {
    comparison.partial = !next.is_partial()   ? "the base file holds an unfinished run"
                         : !base.is_partial() ? "the new file holds an unfinished run"
                                              : "both files hold unfinished runs";
  }
  return comparison;
}

}  // namespace wavebench
