#include "compare/verdict_rule.h"

#include <algorithm>
#include <cmath>

#include "core/median.h"
#include "core/wording.h"
#include "results/case_summary.h"

namespace wavebench {
namespace {

double most_ratio(const CaseComparison& item) { return 1 + item.threshold + rounding; }

// Unchanged or inconclusive.
void judge_by_interval(CaseComparison& item) {
  const bool may_be_slower = !item.interval || item.interval->high > most_ratio(item);
  const bool may_be_faster = !item.interval || item.interval->low < 1 / most_ratio(item);
  item.verdict = SpeedVerdict::inconclusive;
  if (!may_be_slower && !may_be_faster) {
    item.verdict = SpeedVerdict::unchanged;
    item.reason.clear();
  } else if (item.p_value <= false_alarm_rate) {
    item.reason = item.ratio > 1 ? "rose, but not clearly beyond the threshold"
                                 : "fell, but not clearly beyond the threshold";
  } else if (item.interval && item.interval->low > most_ratio(item)) {
    item.reason = "may be slower: needs more samples to rule out chance";
  } else if (may_be_slower && may_be_faster) {
    item.reason = "too noisy";
  } else {
    item.reason = may_be_slower ? "may be slower" : "not slower, may be faster";
  }
}

}  // namespace

double ratio_of(double logarithm) { return std::exp(std::clamp(logarithm, -700.0, 700.0)); }

bool is_beyond(double logarithm, double threshold) { return logarithm > std::log1p(threshold + rounding); }

bool is_oversubscribed(const Entry& entry) { return find_in(entry.labels, "oversubscribed") == "true"; }

CaseComparison describe_samples(std::string name, const std::vector<double>& base,
                                const std::vector<double>& next, bool oversubscribed, double threshold) {
  CaseComparison item{.name = std::move(name),
                      .base_seconds = median(base),
                      .new_seconds = median(next),
                      .base_samples = std::ssize(base),
                      .new_samples = std::ssize(next),
                      .gated = !oversubscribed,
                      .threshold = threshold};
  if (item.base_seconds > 0 && item.new_seconds > 0) {
    item.ratio = ratio_of(std::log(item.new_seconds) - std::log(item.base_seconds));
  }
  if (std::ranges::min(base) <= 0 || std::ranges::min(next) <= 0) item.reason = "a time is zero";
  if (oversubscribed) item.reason = "oversubscribed, so never gated";
  return item;
}

double margin_of(const CaseComparison& item) { return std::log(most_ratio(item)); }

void set_ratio(CaseComparison& item, const Shift& shift) {
  item.ratio = ratio_of(shift.estimate);
  item.p_value = shift.p_value;
  item.threshold_p_value = shift.margin_p_value;
  if (shift.interval) item.interval = Interval{ratio_of(shift.interval->low), ratio_of(shift.interval->high)};
}

void correct_p_values(const std::vector<CaseComparison*>& cases) {
  std::vector<double> p_values;
  p_values.reserve(cases.size());
  for (const CaseComparison* item : cases) p_values.push_back(item->p_value);
  p_values = holm_corrected(p_values);
  for (std::size_t i = 0; i < cases.size(); ++i) cases[i]->p_value = p_values[i];
}

// A case whose ratio is within its threshold cannot raise an alarm, so the test against the threshold is
// corrected only for the others. Choosing them by their ratio doubles their one-sided p-values, which gives
// the two-sided ones. Correcting for every case would let many steady cases hide a slowdown in one.
void judge(const std::vector<CaseComparison*>& cases, int looks) {
  for (CaseComparison* item : cases) judge_by_interval(*item);
  for (const SpeedVerdict direction : {SpeedVerdict::slower, SpeedVerdict::faster}) {
    std::vector<CaseComparison*> suspects;
    std::vector<double> p_values;
    for (CaseComparison* item : cases) {
      if ((direction == SpeedVerdict::slower ? item->ratio : 1 / item->ratio) <= most_ratio(*item)) continue;
      suspects.push_back(item);
      p_values.push_back(item->threshold_p_value * looks);
    }
    p_values = holm_corrected(p_values);
    for (std::size_t i = 0; i < suspects.size(); ++i) {
      if (std::max(suspects[i]->p_value, p_values[i]) > false_alarm_rate) continue;
      suspects[i]->verdict = direction;
      suspects[i]->reason.clear();
    }
  }
}

Interval range_of(const std::vector<double>& samples) {
  const auto [low, high] = std::ranges::minmax(samples);
  return {low, high};
}

void judge_gross_change(CaseComparison& item, Interval base, Interval next, std::optional<double> max_ratio) {
  if (!max_ratio || !item.gated || item.verdict != SpeedVerdict::inconclusive) return;
  const double factor = std::max(*max_ratio * (1 + rounding), most_ratio(item));
  const bool is_slower = base.high > 0 && next.low > factor * base.high;
  const bool is_faster = next.high > 0 && base.low > factor * next.high;
  if (!is_slower && !is_faster) return;
  item.verdict = is_slower ? SpeedVerdict::slower : SpeedVerdict::faster;
  item.gross = true;
  item.samples_needed = 0;
  item.reason = std::string("by --max-ratio: every ") + (is_slower ? "new" : "base") + " sample is over " +
                printed("%.6g", factor) + " times every " + (is_slower ? "base" : "new") + " sample";
}

void set_too_few(CaseComparison& item, std::int64_t needed) {
  item.samples_needed = needed;
  item.reason = "too few samples: needs " + std::to_string(needed) + " a side";
}

std::string format_change(double ratio) {
  const double percent = 100 * (ratio - 1);
  if (std::abs(percent) < 0.05) return "0.0%";
  return percent < 99.95 ? printed("%+.1f%%", percent) : printed("%+.6g%%", std::round(percent));
}

}  // namespace wavebench
