#include "compare/verdict_rule.h"

#include <algorithm>
#include <cmath>

#include "core/median.h"
#include "core/wording.h"
#include "results/case_summary.h"

namespace wavebench {
namespace {

// So that a change of exactly the threshold has the same verdict in whatever units the times came.
constexpr double rounding = 1e-9;

// Keeps a ratio of absurd times finite, since JSON has no infinity.
double ratio_of(double logarithm) { return std::exp(std::clamp(logarithm, -700.0, 700.0)); }

}  // namespace

bool is_oversubscribed(const Entry& entry) { return find_in(entry.labels, "oversubscribed") == "true"; }

CaseComparison describe_samples(std::string name, const std::vector<double>& base,
                                const std::vector<double>& next, bool oversubscribed) {
  CaseComparison item{.name = std::move(name),
                      .base_seconds = median(base),
                      .new_seconds = median(next),
                      .base_samples = std::ssize(base),
                      .new_samples = std::ssize(next),
                      .gated = !oversubscribed};
  if (item.base_seconds > 0 && item.new_seconds > 0) {
    item.ratio = ratio_of(std::log(item.new_seconds) - std::log(item.base_seconds));
  }
  if (std::ranges::min(base) <= 0 || std::ranges::min(next) <= 0) item.reason = "a time is zero";
  if (oversubscribed) item.reason = "oversubscribed, so never gated";
  return item;
}

void set_ratio(CaseComparison& item, const Shift& shift) {
  item.ratio = ratio_of(shift.estimate);
  item.p_value = shift.p_value;
  if (shift.interval) item.interval = Interval{ratio_of(shift.interval->low), ratio_of(shift.interval->high)};
}

void judge(CaseComparison& item, double threshold) {
  const double most = 1 + threshold + rounding;
  const double least = 1 / most;
  const bool significant = item.p_value <= false_alarm_rate;
  const bool may_be_slower = !item.interval || item.interval->high > most;
  const bool may_be_faster = !item.interval || item.interval->low < least;
  if (significant && item.ratio > most) {
    item.verdict = SpeedVerdict::slower;
  } else if (significant && item.ratio < least) {
    item.verdict = SpeedVerdict::faster;
  } else if (may_be_slower && may_be_faster) {
    item.reason = "too noisy";
  } else if (may_be_slower || may_be_faster) {
    item.reason = may_be_slower ? "may be slower" : "not slower, may be faster";
  } else {
    item.verdict = SpeedVerdict::unchanged;
  }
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
