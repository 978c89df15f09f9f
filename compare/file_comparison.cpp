// compare(): results that were recorded at different times, so that the machine may have changed between
// them.
#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "compare/comparison.h"
#include "compare/counter_gates.h"
#include "compare/verdict_rule.h"
#include "compare/welch_test.h"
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
  // If the case's only entry stands for several samples. Of several such entries, each is one sample.
  std::optional<Moments> aggregates;

  // Repetitions share their process's luck with memory and cores, so they make one sample.
  std::vector<double> seconds() const {
    std::vector<double> samples;
    samples.reserve(launches.size());
    for (const auto& [launch, repetitions] : launches) samples.push_back(median(repetitions));
    return samples;
  }

  Moments moments() const { return aggregates ? *aggregates : moments_of(seconds()); }

  Interval range() const { return aggregates ? possible_range(*aggregates) : range_of(seconds()); }
};

Groups<Samples> samples_of(const ResultFile& results) {
  Groups<Samples> cases;
  for (const Entry& entry : results.benchmarks) {
    Samples& samples = cases[entry.name];
    samples.aggregates.reset();
    if (entry.summary && entry.summary->count > 1 && samples.launches.empty())
      samples.aggregates =
          Moments{entry.real_seconds, entry.summary->deviation_seconds, entry.summary->count};
    samples.launches[entry.launch].push_back(entry.real_seconds);
    samples.oversubscribed |= is_oversubscribed(entry);
    if (is_throttled(entry)) samples.throttled_launches.insert(entry.launch);
  }
  return cases;
}

void test_aggregates(CaseComparison& item, const Moments& base, const Moments& next) {
  item.from_aggregates = true;
  item.base_seconds = base.mean;
  item.new_seconds = next.mean;
  item.base_samples = base.count;
  item.new_samples = next.count;
  if (!item.reason.empty()) return;
  if (std::min(base.count, next.count) > 1) {
    set_ratio(item, welch_test(base, next, margin_of(item)));
  } else {
    set_ratio(item, {.estimate = logarithm_of(next.mean) - logarithm_of(base.mean)});
    set_too_few(item, 2);
  }
}

std::vector<CaseComparison> test_common_cases(const Groups<Samples>& before, const Groups<Samples>& after,
                                              const CompareOptions& options) {
  std::vector<CaseComparison> cases;
  for (const auto& [name, now] : after) {
    const Samples* then = before.find(name);
    if (then == nullptr) continue;
    const std::vector<double> old_times = then->seconds();
    const std::vector<double> new_times = now.seconds();
    CaseComparison& item = cases.emplace_back(describe_samples(
        name, old_times, new_times, then->oversubscribed || now.oversubscribed, options.threshold_of(name)));
    item.base_throttled = std::ssize(then->throttled_launches);
    item.new_throttled = std::ssize(now.throttled_launches);
    if (then->aggregates || now.aggregates) {
      test_aggregates(item, then->moments(), now.moments());
    } else if (item.reason.empty()) {
      set_ratio(item, rank_sum_test(logarithms(old_times), logarithms(new_times), margin_of(item)));
    }
  }
  return cases;
}

void judge_together(std::vector<CaseComparison>& cases) {
  std::vector<CaseComparison*> tested;
  for (CaseComparison& item : cases) {
    if (item.reason.empty()) tested.push_back(&item);
  }
  if (tested.empty()) return;
  correct_p_values(tested);
  const double level = false_alarm_rate / static_cast<double>(tested.size());
  std::int64_t needed = 1;
  while (least_rank_sum_p(needed, needed) > level) ++needed;

  std::vector<CaseComparison*> judged;
  for (CaseComparison* item : tested) {
    if (!item->from_aggregates && least_rank_sum_p(item->base_samples, item->new_samples) > level) {
      set_too_few(*item, needed);
    } else {
      judged.push_back(item);
    }
  }
  judge(judged, 1);
}

void judge_gross_changes(Comparison& comparison, const Groups<Samples>& before,
                         const Groups<Samples>& after) {
  for (CaseComparison& item : comparison.cases) {
    if (item.verdict != SpeedVerdict::inconclusive) continue;
    const Samples& then = *before.find(item.name);
    const Samples& now = *after.find(item.name);
    if (std::min(std::ranges::min(then.seconds()), std::ranges::min(now.seconds())) > 0)
      judge_gross_change(item, then.range(), now.range(), comparison.options.max_ratio);
  }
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
  const double max_ratio = comparison.options.max_ratio.value_or(1);
  std::set<std::string> explained;
  for (CaseComparison& item : comparison.cases) {
    if (item.verdict != direction) continue;
    const Move move = move_of(item, direction);
    // An untested change has no interval. A machine that moved so far could as well have moved that far
    // again.
    const double margin = std::max(1 + item.threshold, item.gross ? std::min(machine.likely, max_ratio) : 1);
    if (move.least > machine.most && move.likely > machine.likely * margin) continue;
    item.gross = false;
    item.verdict = SpeedVerdict::inconclusive;
    item.reason = (item.is_limit() ? "the machine was " : "the machine could explain its being ") +
                  to_string(direction);
    explained.insert(item.name);
  }
  if (explained.empty()) return;
  // A rate moves with the time.
  const CounterVerdict alike =
      direction == SpeedVerdict::slower ? CounterVerdict::worse : CounterVerdict::better;
  for (CounterComparison& item : comparison.counters) {
    if (item.verdict != alike || !is_timed(item.counter) || !explained.contains(item.name)) continue;
    item.verdict = CounterVerdict::inconclusive;
    item.reason = "the machine could explain its being " + to_string(alike);
  }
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

// Each takes a case's samples back to back, and has a flag for how many.
const std::map<std::string, std::string> sample_flags_of_tools{
    {"hyperfine", "--runs"}, {"nvbench", "--min-samples"}, {"pytest-benchmark", "--benchmark-min-rounds"}};

void advise_on_tool(Comparison& comparison, const std::string& tool, const std::string& flag) {
  std::int64_t needed = 0;
  bool has_tested_change = false;
  for (const CaseComparison& item : comparison.cases) {
    needed = std::max(needed, item.samples_needed);
    has_tested_change |=
        !item.gross && (item.verdict == SpeedVerdict::slower || item.verdict == SpeedVerdict::faster);
  }
  if (needed > 0) {
    comparison.advice.push_back("Some cases have too few samples. Record both files with " + tool + "'s " +
                                flag + " at " + std::to_string(needed + spare_samples) + " or more.");
  }
  if (comparison.cases.empty() && tool == "hyperfine")
    comparison.advice.emplace_back(
        "Cases are matched by name. Give both commands the same one, with --command-name.");
  if (has_tested_change) {
    comparison.advice.push_back(
        tool +
        " takes a case's samples back to back, so the intervals leave out the drift between "
        "two runs. Compare two runs of one build to see that, and keep --threshold above it.");
  }
}

void advise(Comparison& comparison) {
  std::int64_t needed = 0;
  bool noisy = false;
  bool has_one_sample = false;
  for (const CaseComparison& item : comparison.cases) {
    needed = std::max(needed, item.samples_needed);
    has_one_sample |= item.samples_needed > 0 && std::min(item.base_samples, item.new_samples) == 1;
    noisy |= item.verdict == SpeedVerdict::inconclusive && item.interval && item.samples_needed == 0;
  }
  if (needed > 0) {
    const std::string better = std::to_string(needed + spare_samples);
    comparison.advice.push_back(
        "A verdict among " + count_text(comparison.cases.size(), "case") + " needs at least " +
        std::to_string(needed) + " samples a side. Record both files with 'wavebench run --launches " +
        better + "', or plain Google Benchmark files with --benchmark_repetitions=" + better +
        ". Or use --ab, which launches what it needs." +
        (has_one_sample ? " If you keep a file for each commit, 'wavebench history FILE...' finds changes "
                          "with one sample in each."
                        : ""));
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
  check_counters_exist(base.benchmarks, next.benchmarks, options);
  const Groups<Samples> before = samples_of(base);
  const Groups<Samples> after = samples_of(next);
  comparison.cases = test_common_cases(before, after, options);
  const std::optional<Move> slowing = machine_move(comparison.cases, SpeedVerdict::slower, options.threshold);
  const std::optional<Move> quickening =
      machine_move(comparison.cases, SpeedVerdict::faster, options.threshold);
  keep_matching(comparison, filter);
  judge_together(comparison.cases);
  judge_gross_changes(comparison, before, after);
  comparison.counters = compare_counters(comparison, base.benchmarks, next.benchmarks);
  if (slowing) allow_for(*slowing, SpeedVerdict::slower, comparison);
  if (quickening) allow_for(*quickening, SpeedVerdict::faster, comparison);
  if (const auto tool = sample_flags_of_tools.find(context_text(next.context, "tool"));
      tool != sample_flags_of_tools.end()) {
    advise_on_tool(comparison, tool->first, tool->second);
  } else {
    advise(comparison);
  }
  if (base.is_partial() || next.is_partial()) {
    comparison.partial = !next.is_partial()   ? "the base file holds an unfinished run"
                         : !base.is_partial() ? "the new file holds an unfinished run"
                                              : "both files hold unfinished runs";
  }
  return comparison;
}

}  // namespace wavebench
