// An exact counter is compared as it stands. A noisy one is judged as a time is, after turning it so that
// higher is worse.
#include "compare/counter_gates.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <initializer_list>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "compare/verdict_rule.h"
#include "compare/welch_test.h"
#include "core/error.h"
#include "core/median.h"
#include "core/text.h"
#include "core/wording.h"
#include "results/case_summary.h"
#include "results/groups.h"

namespace wavebench {
namespace {

using CaseEntries = Groups<std::vector<const Entry*>>;

// Google Benchmark subtracts squares, so it gives a constant a deviation of up to about this share of itself.
constexpr double rounded_deviation = 1e-7;

// A counter of one case in one file or build.
struct CounterSide {
  std::vector<double> values{};  // One for each launch that has the counter, or the mean of `aggregates`.
  std::optional<Moments> aggregates{};

  std::int64_t count() const { return aggregates ? aggregates->count : std::ssize(values); }
  Moments moments() const { return aggregates ? *aggregates : moments_of(values); }

  bool varies() const {
    return aggregates ? aggregates->deviation > rounded_deviation * std::abs(aggregates->mean)
                      : std::ranges::adjacent_find(values, std::not_equal_to()) != values.end();
  }

  // Its top is above 0, since 0 is a real count, unlike a time of 0, and any other is many times as much.
  Interval range() const {
    const Interval range = aggregates ? possible_range(*aggregates) : range_of(values);
    return {range.low, std::max(range.high, std::numeric_limits<double>::min())};
  }
};

struct CounterSamples {
  CounterComparison result{};
  CounterSide base{};
  CounterSide next{};

  bool has_both() const { return base.count() > 0 && next.count() > 0; }
  bool varies() const { return base.varies() || next.varies(); }
};

CaseEntries entries_by_case(const std::vector<Entry>& entries) {
  CaseEntries cases;
  for (const Entry& entry : entries) cases[entry.name].push_back(&entry);
  return cases;
}

// In an interleaved comparison a launch is one sample, however many repetitions it has.
CounterSide counter_side(const std::vector<const Entry*>& entries, const std::string& counter,
                         bool interleaved) {
  std::map<std::int64_t, std::vector<double>> launches;
  for (const Entry* entry : entries) {
    if (const auto value = find_in(entry->counters, counter); value && std::isfinite(*value))
      launches[entry->launch].push_back(*value);
  }
  CounterSide side;
  side.values.reserve(launches.size());
  for (const auto& [launch, repetitions] : launches) side.values.push_back(median(repetitions));
  if (interleaved || entries.size() != 1 || side.values.empty()) return side;
  if (const auto& summary = entries.front()->summary) {
    if (const auto deviation = find_in(summary->counter_deviations, counter))
      side.aggregates = Moments{side.values[0], *deviation, summary->count};
  }
  return side;
}

std::vector<CounterSamples> gated_samples(const Comparison& comparison, CaseEntries base, CaseEntries next) {
  std::vector<CounterSamples> found;
  for (const CaseComparison& item : comparison.cases) {
    for (const GateRule& rule : comparison.options.rules_of(item.name)) {
      const std::string& counter = rule.counter;
      if (counter.empty()) continue;
      CounterSamples samples{.result = {.name = item.name,
                                        .counter = counter,
                                        .tolerance = rule.tolerance.value_or(comparison.options.threshold),
                                        .higher_is_worse = rule.higher_is_worse.value_or(!is_rate(counter)),
                                        .gated = item.gated,
                                        .from_limits = rule.from_limits},
                             .base = counter_side(base[item.name], counter, comparison.interleaved),
                             .next = counter_side(next[item.name], counter, comparison.interleaved)};
      CounterComparison& result = samples.result;
      result.base_samples = samples.base.count();
      result.new_samples = samples.next.count();
      if (result.base_samples > 0) result.base_value = median(samples.base.values);
      if (result.new_samples > 0) result.new_value = median(samples.next.values);
      if (result.base_value || result.new_value) found.push_back(std::move(samples));
    }
  }
  return found;
}

// One sample a side shows no noise, so the name and the digits must tell.
bool looks_counted(const CounterSamples& samples) {
  const std::string& counter = samples.result.counter;
  if (is_timed(counter)) return false;
  const auto is_round = [](double value) { return std::abs(std::remainder(1000 * value, 1)) < 1e-6; };
  return mentions(counter, {"alloc", "bytes", "mem"}) ||
         (is_round(samples.base.values[0]) && is_round(samples.next.values[0]));
}

// A small noisy count often repeats by chance. So one that varies in most cases is exact in none, unless it
// has the same value on both sides.
void mark_exact(std::vector<CounterSamples>& all) {
  std::map<std::string, std::int64_t> varying_less_steady;
  for (const CounterSamples& samples : all)
    varying_less_steady[samples.result.counter] += samples.varies() ? 1 : -1;
  for (CounterSamples& samples : all) {
    CounterComparison& result = samples.result;
    if (!samples.has_both() || samples.varies()) continue;
    result.exact = result.base_samples + result.new_samples == 2
                       ? looks_counted(samples)
                       : varying_less_steady[result.counter] <= 0 || result.base_value == result.new_value;
  }
}

CounterVerdict exact_verdict(const CounterSamples& samples) {
  const double rise = samples.next.values[0] - samples.base.values[0];
  if (std::abs(rise) <= (samples.result.tolerance + rounding) * std::abs(samples.base.values[0]))
    return CounterVerdict::unchanged;
  return (rise > 0) == samples.result.higher_is_worse ? CounterVerdict::worse : CounterVerdict::better;
}

// A noisy counter as if it were a time. A fall is judged as the rise from the new value to the base.
struct CounterTest {
  CounterSamples* samples = nullptr;
  CaseComparison as_time{};
  bool has_run = false;

  const CounterSide& from() const { return samples->result.higher_is_worse ? samples->base : samples->next; }
  const CounterSide& to() const { return samples->result.higher_is_worse ? samples->next : samples->base; }

  // By ranks if there are samples enough to reach `level`, and otherwise by Welch's test: three launches are
  // enough to see that peak memory has doubled.
  void run(bool interleaved, double level) {
    const double tolerance = samples->result.tolerance;
    as_time.threshold =
        samples->result.higher_is_worse ? tolerance : tolerance / std::max(1 - tolerance, rounding);
    const double margin = margin_of(as_time);
    const std::vector<double>& before = from().values;
    const std::vector<double>& after = to().values;
    const bool has_ranks = !from().aggregates && !to().aggregates;
    if (interleaved && before.size() == after.size() && least_signed_rank_p(std::ssize(after)) <= level) {
      set_ratio(as_time, signed_rank_test(log_ratios(before, after), margin));
    } else if (has_ranks && least_rank_sum_p(std::ssize(before), std::ssize(after)) <= level) {
      set_ratio(as_time, rank_sum_test(logarithms(before), logarithms(after), margin));
    } else if (std::min(from().count(), to().count()) > 1 && samples->varies()) {
      set_ratio(as_time, welch_test(from().moments(), to().moments(), margin));
    } else {
      return;
    }
    has_run = true;
  }
};

void judge_noisy(std::vector<CounterTest>& tests, const Comparison& comparison) {
  std::vector<CaseComparison*> tested;
  for (CounterTest& test : tests) {
    test.run(comparison.interleaved, false_alarm_rate / static_cast<double>(tests.size()));
    if (test.has_run) tested.push_back(&test.as_time);
  }
  correct_p_values(tested);
  judge(tested, 1);
  for (CounterTest& test : tests) {
    CounterComparison& result = test.samples->result;
    // Only where nothing else can be said: small counts differ threefold by chance.
    if (std::min(result.base_samples, result.new_samples) == 1 && !comparison.interleaved)
      judge_gross_change(test.as_time, test.from().range(), test.to().range(), comparison.options.max_ratio);
    result.verdict = std::array{CounterVerdict::worse, CounterVerdict::better, CounterVerdict::unchanged,
                                CounterVerdict::inconclusive}
                         .at(static_cast<std::size_t>(test.as_time.verdict));
    if (test.as_time.gross) result.reason = "beyond --max-ratio";
    if (result.verdict == CounterVerdict::inconclusive)
      result.reason = test.has_run ? "too noisy" : "too few samples of a noisy counter";
  }
}

// A counter that is held from both sides is judged twice, and reported once: by the worse verdict, or else on
// the side to which it moved.
std::pair<int, bool> concern_of(const CounterComparison& result) {
  const int gravity = result.verdict == CounterVerdict::worse          ? 3
                      : result.verdict == CounterVerdict::inconclusive ? 2
                      : result.verdict == CounterVerdict::unchanged    ? 1
                                                                       : 0;
  return {gravity, (result.new_value >= result.base_value) == result.higher_is_worse};
}

}  // namespace

bool mentions(std::string_view counter, std::initializer_list<const char*> words) {
  const std::string name = lower_case(counter);
  return std::ranges::any_of(words, [&](const char* word) { return name.find(word) != std::string::npos; });
}

bool is_rate(std::string_view counter) {
  return mentions(counter, {"per_sec", "flops", "throughput", "bandwidth", "/bw/"}) ||
         counter.ends_with("/s");
}

bool is_timed(std::string_view counter) {
  return is_rate(counter) || mentions(counter, {"second", "time", "latency"});
}

void check_counters_exist(const std::vector<Entry>& base, const std::vector<Entry>& next,
                          const CompareOptions& options) {
  if (!options.limits &&
      std::ranges::all_of(options.rules, [](const GateRule& rule) { return rule.counter.empty(); }))
    return;
  std::map<std::string, std::set<std::string>> counters_by_case;
  for (const std::vector<Entry>* side : {&base, &next}) {
    for (const Entry& entry : *side) {
      std::set<std::string>& counters = counters_by_case[entry.name];
      for (const auto& [counter, value] : entry.counters) counters.insert(counter);
    }
  }
  // For each gated counter, those that its cases have.
  std::map<std::string, std::set<std::string>> known_by_gate;
  for (const auto& [name, counters] : counters_by_case) {
    for (const GateRule& rule : options.rules_of(name)) {
      if (!rule.counter.empty()) known_by_gate[rule.counter].insert(counters.begin(), counters.end());
    }
  }
  for (const auto& [counter, known] : known_by_gate) {
    if (known.contains(counter)) continue;
    throw InputError(
        "no case has a counter " + quote(counter) + " to gate: " +
        (known.empty() ? "they have no counters" : "they have " + join(texts_of(known, quote), ", ")) +
        (counter.find(':') == std::string::npos ? "" : std::string("; ") + counter_direction_hint));
  }
}

std::vector<CounterComparison> compare_counters(const Comparison& comparison, const std::vector<Entry>& base,
                                                const std::vector<Entry>& next) {
  if (comparison.options.rules.empty() && !comparison.options.limits) return {};
  std::vector<CounterSamples> all = gated_samples(comparison, entries_by_case(base), entries_by_case(next));
  mark_exact(all);
  std::vector<CounterTest> tests;
  for (CounterSamples& samples : all) {
    CounterComparison& result = samples.result;
    if (!samples.has_both()) {
      result.verdict = result.base_value ? CounterVerdict::missing : CounterVerdict::added;
    } else if (result.exact) {
      result.verdict = exact_verdict(samples);
      result.gated = true;  // The scheduler does not change a count.
    } else if (!result.gated) {
      result.reason = "oversubscribed, so never gated";
    } else if (std::min(std::ranges::min(samples.base.values), std::ranges::min(samples.next.values)) < 0) {
      result.reason = "noisy and negative, so it has no ratio";
    } else {
      tests.push_back({&samples});
    }
  }
  judge_noisy(tests, comparison);
  std::vector<CounterComparison> results;
  results.reserve(all.size());
  for (CounterSamples& samples : all) {
    CounterComparison& result = samples.result;
    if (results.empty() || results.back().name != result.name || results.back().counter != result.counter) {
      results.push_back(std::move(result));
    } else if (concern_of(result) > concern_of(results.back())) {
      results.back() = std::move(result);
    }
  }
  return results;
}

}  // namespace wavebench
