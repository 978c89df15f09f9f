#include "compare/limits_from_run.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "compare/counter_gates.h"
#include "core/error.h"
#include "core/text.h"
#include "core/wording.h"
#include "results/case_summary.h"
#include "results/groups.h"

namespace wavebench {
namespace {

// Spread widens a tolerance only this far, so that twice the time always fails.
constexpr double widest_tolerance = 0.8;
// Of a normal distribution, in standard deviations.
constexpr double normal_quartile_range = 1.349;

// Whether the counter describes the workload or how it was measured, or is measured too roughly to hold.
bool is_incidental(std::string_view counter) {
  for (const std::string_view name :
       {"threads", "samples", "masks", "max_taps", "checked_calls", "error_ratio", "rel_l2", "fairness",
        "overlap", "raw_ratio", "speedup", "throttled_share"}) {
    if (counter == name) return true;
  }
  return counter.ends_with("_seconds") || counter.ends_with("_clock_mhz") ||
         mentions(counter, {"sm_clock_rate"});
}

bool is_gain(const std::string& counter) { return is_rate(counter) || mentions(counter, {"saved"}); }

// A rate or a time, by any word or unit in its name.
bool follows_the_time(const std::string& counter) {
  const bool has_unit = counter.ends_with("_ns") || counter.ends_with("_us") || counter.ends_with("_ms");
  return is_timed(counter) || mentions(counter, {"duration", "elapsed"}) ||
         (has_unit && !mentions(counter, {"_per_"}));
}

bool is_cost(const std::string& counter) {
  return follows_the_time(counter) ||
         mentions(counter, {"alloc", "mem", "bytes", "peak", "heap", "rss", "resident", "miss", "fault",
                            "cycles", "instructions"});
}

// Unlike the standard deviation, it is not blown up by one outlier among many samples.
double quartile_range(std::vector<double> values) {
  std::ranges::sort(values);
  const auto quantile = [&values](double share) {
    const double place = share * static_cast<double>(values.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)],
                     place - std::floor(place));
  };
  return quantile(0.75) - quantile(0.25);
}

double up_to_a_thousandth(double fraction) { return std::max(0.0, std::ceil(fraction * 1000 - 1e-6) / 1000); }

class LimitWriter {
 public:
  explicit LimitWriter(double tolerance) : tolerance_(tolerance) {}

  void add_case(const CaseSummary& summary, const std::vector<const Entry*>& entries) {
    std::vector<double> times;
    std::map<std::string_view, std::vector<double>> counters;
    SampleSummary kept;
    for (const Entry* entry : entries) {
      times.push_back(entry->real_seconds);
      for (const auto& [key, value] : entry->counters) counters[key].push_back(value);
      if (entry->summary) kept = *entry->summary;
    }
    const double time_spread = spread(summary.median_seconds, times, kept.deviation_seconds);
    if (time_spread > widened(time_spread)) noisy_.push_back(summary.name);
    if (entries.size() == 1 && !entries.front()->summary) lone_.push_back(summary.name);
    add(summary.name, time_metric, summary.median_seconds).upper = widened(time_spread);

    for (const auto& [counter, value] : summary.counters) {
      if (is_incidental(counter) || !std::isfinite(value)) continue;
      const double own_spread =
          spread(value, counters[counter], find_in(kept.counter_deviations, counter).value_or(0));
      Limit& limit = add(summary.name, counter, value);
      // A rate or another time varies as the case's time does, even in a file that keeps only its mean.
      const double rise = widened(follows_the_time(counter) ? std::max(own_spread, time_spread) : own_spread);
      if (!is_gain(counter)) limit.upper = rise;
      // A rate falls by a third when the time rises by a half.
      if (is_gain(counter) || !is_cost(counter)) limit.lower = up_to_a_thousandth(rise / (1 + rise));
    }
  }

  const std::vector<Limit>& limits() const { return limits_; }
  // The cases whose spread is too wide to allow for, and those with one sample.
  const std::vector<std::string>& noisy() const { return noisy_; }
  const std::vector<std::string>& lone() const { return lone_; }

 private:
  // `deviation` is that of samples which the file does not list.
  static double spread(double value, const std::vector<double>& samples, double deviation) {
    const double range = std::max(quartile_range(samples), normal_quartile_range * deviation);
    return value == 0 ? 0 : 2 * range / std::abs(value);
  }

  double widened(double spread) const {
    const double total = spread > 0 ? up_to_a_thousandth(tolerance_ + spread) : tolerance_;
    return std::max(tolerance_, std::min(total, widest_tolerance));
  }

  Limit& add(const std::string& name, const std::string& metric, double value) {
    const LimitUnit unit = suitable_unit(metric, value);
    value /= unit.scale;
    // Four digits are enough beside a tolerance of 1%. A count is kept whole.
    const bool is_count = unit.name.empty() && value == std::floor(value);
    if (tolerance_ >= 0.01 && !is_count) value = parse_number(printed("%.4g", value)).value_or(value);
    return limits_.emplace_back(Limit{.name = name, .metric = metric, .unit = unit, .reference = value});
  }

  double tolerance_;
  std::vector<Limit> limits_;
  std::vector<std::string> noisy_;
  std::vector<std::string> lone_;
};

}  // namespace

LimitsFromRun limits_from_run(const ResultFile& results, double tolerance, const CaseFilter& filter) {
  if (results.is_partial()) throw InputError("the run is partial: finish it with 'wavebench run --resume'");
  for (const auto& [name, reason] : results.failed) {
    if (filter.matches(name))
      throw InputError("the run is not a good one: " + quote(name) + " failed (" + escape_controls(reason) +
                       ")");
  }
  Groups<std::vector<const Entry*>> entries;
  for (const Entry& entry : results.benchmarks) entries[entry.name].push_back(&entry);
  LimitWriter writer(tolerance);
  std::vector<std::string> oversubscribed;
  std::vector<std::string> throttled;
  for (const CaseSummary& summary : summarise(results)) {
    if (!filter.matches(summary.name)) continue;
    if (summary.labels.contains("oversubscribed")) {
      oversubscribed.push_back(summary.name);
      continue;
    }
    if (summary.throttled_samples > 0) throttled.push_back(summary.name);
    writer.add_case(summary, entries[summary.name]);
  }
  if (writer.limits().empty()) {
    throw InputError(oversubscribed.empty()
                         ? "the run has no timed case"
                         : "every case had more ranks than processors, so it timed the scheduler");
  }

  LimitsFromRun made{
      .file = {.context = results.context, .findings = results.findings, .limits = writer.limits()}};
  std::erase_if(made.file.context, [](const auto& field) {
    return field.first.starts_with("ptxas/") || field.first.starts_with("resume");
  });
  std::vector<std::string> skipped = texts_of(results.skipped, &UntimedCase::name);
  std::erase_if(skipped, [&filter](const std::string& name) { return !filter.matches(name); });
  const auto note = [&made](const std::vector<std::string>& names, const std::string& what) {
    if (!names.empty())
      made.notes.push_back(count_text(names.size(), "case") + ", such as " + quote(names.front()) + ", " +
                           what);
  };
  note(skipped, "did not run and got no limit");
  note(oversubscribed, "had more ranks than processors and got no limit");
  note(throttled, "ran on a throttled GPU");
  note(writer.lone(), "had one sample, which shows no spread to allow for");
  note(writer.noisy(),
       "varied by more than the limit allows: record more launches, or use a quieter machine");
  return made;
}

}  // namespace wavebench
