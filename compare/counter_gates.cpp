// An exact counter is compared as it stands. A noisy one is judged as a time is, after turning it so that
// higher is worse.
#include "compare/counter_gates.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <initializer_list>
#include <map>
#include <set>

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

struct CounterSamples {
  CounterComparison result{};
  std::vector<double> base{};
  std::vector<double> next{};
};

CaseEntries entries_by_case(const std::vector<Entry>& entries) {
  CaseEntries cases;
  for (const Entry& entry : entries) cases[entry.name].push_back(&entry);
  return cases;
}

// One for each launch that has the counter.
std::vector<double> counter_values(const std::vector<const Entry*>& entries, const std::string& counter) {
  std::map<std::int64_t, std::vector<double>> launches;
  for (const Entry* entry : entries) {
    if (const auto value = find_in(entry->counters, counter); value && std::isfinite(*value))
      launches[entry->launch].push_back(*value);
  }
  std::vector<double> values;
  values.reserve(launches.size());
  for (const auto& [launch, repetitions] : launches) values.push_back(median(repetitions));
  return values;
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
                                        .gated = item.gated},
                             .base = counter_values(base[item.name], counter),
                             .next = counter_values(next[item.name], counter)};
      if (!samples.base.empty()) samples.result.base_value = median(samples.base);
      if (!samples.next.empty()) samples.result.new_value = median(samples.next);
      samples.result.base_samples = std::ssize(samples.base);
      samples.result.new_samples = std::ssize(samples.next);
      if (!samples.base.empty() || !samples.next.empty()) found.push_back(std::move(samples));
    }
  }
  return found;
}

bool varies(const CounterSamples& samples) {
  const auto differs = [](const std::vector<double>& values) {
    return std::ranges::adjacent_find(values, std::not_equal_to()) != values.end();
  };
  return differs(samples.base) || differs(samples.next);
}

// One sample a side shows no noise, so the name and the digits must tell.
bool looks_counted(const CounterSamples& samples) {
  const std::string& counter = samples.result.counter;
  if (is_timed(counter)) return false;
  const auto is_round = [](double value) { return std::abs(std::remainder(1000 * value, 1)) < 1e-6; };
  return mentions(counter, {"alloc", "bytes", "mem"}) ||
         (is_round(samples.base[0]) && is_round(samples.next[0]));
}

// A small noisy count often repeats by chance. So one that varies in most cases is exact in none, unless it
// has the same value on both sides.
void mark_exact(std::vector<CounterSamples>& all) {
  std::map<std::string, std::int64_t> varying_less_steady;
  for (const CounterSamples& samples : all)
    varying_less_steady[samples.result.counter] += varies(samples) ? 1 : -1;
  for (CounterSamples& samples : all) {
    CounterComparison& result = samples.result;
    if (samples.base.empty() || samples.next.empty() || varies(samples)) continue;
    result.exact = samples.base.size() + samples.next.size() == 2
                       ? looks_counted(samples)
                       : varying_less_steady[result.counter] <= 0 || result.base_value == result.new_value;
  }
}

CounterVerdict exact_verdict(const CounterSamples& samples) {
  const double rise = samples.next[0] - samples.base[0];
  if (std::abs(rise) <= (samples.result.tolerance + rounding) * std::abs(samples.base[0]))
    return CounterVerdict::unchanged;
  return (rise > 0) == samples.result.higher_is_worse ? CounterVerdict::worse : CounterVerdict::better;
}

// A noisy counter as if it were a time. A fall is judged as the rise from the new value to the base.
struct CounterTest {
  CounterSamples* samples = nullptr;
  CaseComparison as_time{};
  bool has_run = false;

  const std::vector<double>& from() const {
    return samples->result.higher_is_worse ? samples->base : samples->next;
  }
  const std::vector<double>& to() const {
    return samples->result.higher_is_worse ? samples->next : samples->base;
  }

  // By ranks if there are samples enough to reach `level`, and otherwise by Welch's test: three launches are
  // enough to see that peak memory has doubled.
  void run(bool interleaved, double level) {
    const double tolerance = samples->result.tolerance;
    as_time.threshold =
        samples->result.higher_is_worse ? tolerance : tolerance / std::max(1 - tolerance, rounding);
    const double margin = margin_of(as_time);
    if (interleaved && from().size() == to().size() && least_signed_rank_p(std::ssize(to())) <= level) {
      set_ratio(as_time, signed_rank_test(log_ratios(from(), to()), margin));
    } else if (least_rank_sum_p(std::ssize(from()), std::ssize(to())) <= level) {
      set_ratio(as_time, rank_sum_test(logarithms(from()), logarithms(to()), margin));
    } else if (std::min(from().size(), to().size()) > 1 && varies(*samples)) {
      set_ratio(as_time, welch_test(moments_of(from()), moments_of(to()), margin));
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
      judge_gross_change(test.as_time, range_of(test.from()), range_of(test.to()),
                         comparison.options.max_ratio);
    result.verdict = std::array{CounterVerdict::worse, CounterVerdict::better, CounterVerdict::unchanged,
                                CounterVerdict::inconclusive}
                         .at(static_cast<std::size_t>(test.as_time.verdict));
    if (test.as_time.gross) result.reason = "beyond --max-ratio";
    if (result.verdict == CounterVerdict::inconclusive)
      result.reason = test.has_run ? "too noisy" : "too few samples of a noisy counter";
  }
}

}  // namespace

bool mentions(std::string_view counter, std::initializer_list<const char*> words) {
  const std::string name = lower_case(counter);
  return std::ranges::any_of(words, [&](const char* word) { return name.find(word) != std::string::npos; });
}

bool is_rate(std::string_view counter) {
  return mentions(counter, {"per_sec", "flops", "throughput", "bandwidth"}) || counter.ends_with("/s");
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
        (known.empty() ? "they have no counters" : "they have " + join(texts_of(known, quote), ", ")));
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
    if (samples.base.empty() || samples.next.empty()) {
      result.verdict = samples.base.empty() ? CounterVerdict::added : CounterVerdict::missing;
    } else if (result.exact) {
      result.verdict = exact_verdict(samples);
      result.gated = true;  // The scheduler does not change a count.
    } else if (!result.gated) {
      result.reason = "oversubscribed, so never gated";
    } else if (std::min(std::ranges::min(samples.base), std::ranges::min(samples.next)) < 0) {
      result.reason = "noisy and negative, so it has no ratio";
    } else {
      tests.push_back({&samples});
    }
  }
  judge_noisy(tests, comparison);
  std::vector<CounterComparison> results;
  results.reserve(all.size());
  for (CounterSamples& samples : all) results.push_back(std::move(samples.result));
  return results;
}

}  // namespace wavebench
