// A group-sequential test. Each case is tested only when its pairs reach one of a few counts that are fixed
// beforehand, or when the time runs out, and each such look at each case gets an equal share of the
// false-alarm rate. So the rate holds whichever cases are given more pairs, and whenever the trial stops.
#include "compare/paired_trial.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <set>

#include "compare/counter_gates.h"
#include "compare/pair_launch.h"
#include "compare/trial_side.h"
#include "compare/verdict_rule.h"
#include "system/stopped.h"

namespace wavebench {
namespace {

// Each look has half as many pairs again as the one before, so that few are wasted beyond what a case needs.
// Ten reach 40 times the first, and cost about 5% more pairs than five would.
constexpr int looks = 10;

// A case that looks slower is what the gate is for, and gets this many times the share of time of one that is
// only noisy. One that can only be faster or unchanged gets that much less.
constexpr double priority_step = 8;

// One stalled launch can look like a gross change, so a second pair must agree. A third settles it, unless
// the pairs that a test needs are cheap anyway.
constexpr std::int64_t least_gross_pairs = 2;
constexpr std::int64_t settled_gross_pairs = 3;
constexpr double cheap_test_seconds = 5;

// Even, so that each build goes first equally often.
std::int64_t first_look(std::size_t cases, double share = 1) {
  std::int64_t pairs = 2;
  while (least_signed_rank_p(pairs) * looks * static_cast<double>(cases) > share * false_alarm_rate)
    pairs += 2;
  return pairs;
}

std::int64_t look_after(std::int64_t pairs) { return pairs + (pairs + 2) / 4 * 2; }

struct PairedCase {
  std::string name;
  std::vector<double> base{};
  std::vector<double> next{};
  std::vector<double> typical{};       // Each pair's logarithm of new over base in a typical turn.
  std::vector<bool> new_goes_first{};  // For each pair, up to the next look.
  std::int64_t base_throttled = 0;
  std::int64_t new_throttled = 0;
  double seconds_spent = 0;
  bool takes_turns = true;  // Until a pair does not.
  int looks_taken = 0;
  std::optional<CaseComparison> last_look{};
  bool is_tested = false;  // At the last look.

  std::int64_t pairs() const { return std::ssize(base); }
  bool is_due_a_pair() const { return base.size() < new_goes_first.size(); }
  double seconds_for(std::int64_t count) const {
    return seconds_spent * static_cast<double>(count) / static_cast<double>(pairs());
  }
};

class Trial {
 public:
  Trial(const Contender& base, const Contender& next, const CompareOptions& options,
        const TrialSettings& settings)
      : base_(base), next_(next), options_(options), settings_(settings), random_(settings.seed) {}

  Comparison run() {
    try {
      choose_cases();
      take_first_pairs();
      check_counters_exist(base_.results().benchmarks, next_.results().benchmarks, options_);
      confirm_gross_changes();
      take_first_looks();
      take_further_looks();
    } catch (const Stopped& stop) {
      if (!settings_.on_stop) throw;
      settings_.on_stop(stop.what());
      stopped_ = true;
    }
    judge_last_looks();
    return conclusion();
  }

 private:
  void choose_cases() {
    const std::set<std::string> old_names(base_.cases().begin(), base_.cases().end());
    const std::set<std::string> new_names(next_.cases().begin(), next_.cases().end());
    // A case that one side lacks is launched once: a new one may be wrong, and an old one a skip.
    for (const std::string& name : base_.cases()) {
      if (!new_names.contains(name)) base_.launch(name);
    }
    for (const std::string& name : next_.cases()) {
      if (old_names.contains(name)) {
        cases_.push_back({name});
      } else {
        next_.launch(name);
      }
    }
    pairs_needed_ = first_look(cases_.size());
  }

  void take_further_looks() {
    budget_ = settings_.budget_seconds.value_or(std::max(usual_budget_seconds, 2 * settings_.clock()));
    while (PairedCase* item = most_deserving()) {
      plan_pairs(*item, look_after(item->pairs()));
      do {
        take_pair(*item);
      } while (item->is_due_a_pair() && has_times(*item) && has_time_for_a_pair(*item));
      if (has_times(*item)) look_at(*item);
    }
  }

  bool has_time_for_a_pair(const PairedCase& item) const {
    return settings_.clock() + item.seconds_for(1) <= budget_;
  }

  bool has_times(const PairedCase& item) const {
    return base_.has_time(item.name) && next_.has_time(item.name);
  }

  CaseComparison described(const PairedCase& item) const {
    CaseComparison result = describe_samples(
        item.name, item.base, item.next, base_.oversubscribed(item.name) || next_.oversubscribed(item.name),
        options_.threshold_of(item.name));
    result.took_turns = item.takes_turns;
    result.base_throttled = item.base_throttled;
    result.new_throttled = item.new_throttled;
    return result;
  }

  bool can_be_tested(const PairedCase& item) const {
    return has_times(item) && described(item).reason.empty();
  }

  // Balanced, but shuffled: a fixed pattern such as ABBA could keep step with a periodic load.
  void plan_pairs(PairedCase& item, std::int64_t pairs) {
    std::vector<bool>& order = item.new_goes_first;
    const auto new_first_so_far = std::ranges::count(order, true);
    const auto planned = std::ssize(order);
    order.resize(static_cast<std::size_t>(planned + pairs / 2 - new_first_so_far), true);
    order.resize(static_cast<std::size_t>(pairs), false);
    std::shuffle(order.begin() + planned, order.end(), random_);
  }

  void take_pair(PairedCase& item) {
    const double start = settings_.clock();
    if (settings_.progress) settings_.progress(start / budget_, item.name);
    const bool new_first = item.new_goes_first[item.base.size()];
    TrialSide& first_side = new_first ? next_ : base_;
    TrialSide& second_side = new_first ? base_ : next_;
    LaunchedPair pair = launch_pair(first_side.contender(), second_side.contender(), item.name,
                                    item.takes_turns ? settings_.turns : std::nullopt, settings_.clock);
    item.takes_turns = pair.typical_log_ratio.has_value();
    const std::optional<LaunchTime> first = first_side.record(item.name, std::move(pair.results[0]));
    const std::optional<LaunchTime> second = second_side.record(item.name, std::move(pair.results[1]));
    item.seconds_spent += settings_.clock() - start;
    if (!first || !second) return;
    const LaunchTime base = new_first ? *second : *first;
    const LaunchTime next = new_first ? *first : *second;
    item.base.push_back(base.seconds);
    item.next.push_back(next.seconds);
    if (item.takes_turns) item.typical.push_back((new_first ? -1 : 1) * *pair.typical_log_ratio);
    item.base_throttled += base.is_throttled ? 1 : 0;
    item.new_throttled += next.is_throttled ? 1 : 0;
  }

  // These show which cases can be tested, and so what the correction is.
  void take_first_pairs() {
    for (PairedCase& item : cases_) {
      item.new_goes_first.push_back(random_() % 2 == 0);
      try {
        take_pair(item);
      } catch (const Stopped&) {
        // Half of a first pair would show the case as added or missing.
        base_.forget(item.name);
        next_.forget(item.name);
        throw;
      }
      tested_ += can_be_tested(item) ? 1U : 0U;
    }
    pairs_needed_ =
        first_look(tested_, std::ranges::any_of(cases_, &PairedCase::takes_turns) ? share_of_means : 1);
    seconds_needed_ = settings_.clock() * static_cast<double>(pairs_needed_);
    budget_ = settings_.budget_seconds.value_or(std::max(usual_budget_seconds, 2 * seconds_needed_));
  }

  bool looks_gross(const PairedCase& item) const {
    if (!can_be_tested(item)) return false;
    CaseComparison result = described(item);
    judge_gross_change(result, range_of(item.base), range_of(item.next), options_.max_ratio);
    return result.gross;
  }

  // The second pair is taken whatever the budget.
  void confirm_gross_changes() {
    for (std::int64_t pairs = 1; pairs < settled_gross_pairs; ++pairs) {
      for (PairedCase& item : cases_) {
        if (pairs >= least_gross_pairs && is_over_budget(settings_.clock())) return;
        if (!looks_gross(item)) continue;
        item.new_goes_first.push_back(!item.new_goes_first.back());
        take_pair(item);
      }
    }
  }

  bool is_settled(const PairedCase& item) const {
    return looks_gross(item) && item.seconds_for(pairs_needed_) > cheap_test_seconds;
  }

  // In rounds, so that each case meets the machine in many moods. If the budget cannot cover every case, the
  // cheapest get their verdicts.
  void take_first_looks() {
    std::vector<PairedCase*> chosen;
    for (PairedCase& item : cases_) {
      if (can_be_tested(item) && !is_settled(item)) chosen.push_back(&item);
    }
    std::ranges::stable_sort(chosen, {}, &PairedCase::seconds_spent);
    for (auto begin = chosen.begin(); begin != chosen.end();) {
      auto end = begin;
      for (double planned = settings_.clock(); end != chosen.end(); ++end) {
        planned += (*end)->seconds_for(pairs_needed_ - 1);
        if (end != begin && is_over_budget(planned)) break;
      }
      const std::vector<PairedCase*> affordable(begin, end);
      if (!take_rounds(affordable)) return;
      begin = end;
    }
  }

  bool is_over_budget(double seconds) const {
    return settings_.budget_seconds && seconds >= *settings_.budget_seconds;
  }

  // False if the budget ran out.
  bool take_rounds(const std::vector<PairedCase*>& chosen) {
    for (PairedCase* item : chosen) plan_pairs(*item, pairs_needed_);
    for (std::int64_t round = 1; round < pairs_needed_; ++round) {
      for (PairedCase* item : chosen) {
        if (is_over_budget(settings_.clock())) return false;
        if (has_times(*item) && item->pairs() == round) take_pair(*item);
        if (!item->is_due_a_pair()) look_at(*item);
      }
    }
    return true;
  }

  CaseComparison estimated(const PairedCase& item) const {
    CaseComparison result = described(item);
    if (!result.reason.empty()) return result;
    const double margin = margin_of(result);
    const Shift means = signed_rank_test(log_ratios(item.base, item.next), margin);
    set_ratio(result,
              item.takes_turns ? sharpened(means, signed_rank_test(item.typical, margin), margin) : means);
    result.p_value = std::min(1.0, result.p_value * looks * static_cast<double>(tested_));
    return result;
  }

  void look_at(PairedCase& item) const {
    item.last_look = estimated(item);
    item.is_tested = item.last_look->reason.empty();
    ++item.looks_taken;
  }

  // All together, since the test against the threshold is corrected for the cases that now seem beyond it.
  void judge_last_looks() {
    std::vector<CaseComparison*> tested;
    for (PairedCase& item : cases_) {
      if (item.is_tested && item.last_look) tested.push_back(&*item.last_look);
    }
    judge(tested, looks);
  }

  static double priority(const CaseComparison& look) {
    if (look.ratio > 1 + look.threshold) return priority_step;
    return look.interval->high > 1 + look.threshold ? 1 : 1 / priority_step;
  }

  // The undecided case that will have had the least time for its priority, of those whose next pair fits.
  PairedCase* most_deserving() {
    judge_last_looks();
    PairedCase* best = nullptr;
    double least = 0;

    for (PairedCase& item : cases_) {
      const std::optional<CaseComparison>& look = item.last_look;
      if (!look || look->verdict != SpeedVerdict::inconclusive || !look->interval) continue;
      const double total = item.seconds_for(look_after(item.pairs()));
      if (!has_times(item) || item.looks_taken == looks || !has_time_for_a_pair(item)) continue;
      if (const double cost = total / priority(*look); best == nullptr || cost < least) {
        best = &item;
        least = cost;
      }
    }
    return best;
  }

  Comparison conclusion() const {
    Comparison comparison = list_changes(base_.results(), next_.results(), options_);
    comparison.interleaved = true;
    bool too_few = false;
    bool noisy = false;
    for (const PairedCase& item : cases_) {
      if (!has_times(item)) continue;
      CaseComparison& result =
          comparison.cases.emplace_back(item.last_look ? *item.last_look : estimated(item));
      if (!item.last_look && result.reason.empty()) set_too_few(result, pairs_needed_);
      if (item.pairs() >= least_gross_pairs && can_be_tested(item))
        judge_gross_change(result, range_of(item.base), range_of(item.next), options_.max_ratio);
      too_few |= result.samples_needed > 0;
      noisy |= result.verdict == SpeedVerdict::inconclusive && result.interval;
    }
    comparison.counters = compare_counters(comparison, base_.counted(), next_.counted());
    if (stopped_) {
      comparison.partial = "it was stopped early";
    } else if (too_few) {
      comparison.advice.push_back("The time ran out: " + std::to_string(pairs_needed_) +
                                  " pairs of every case take about " +
                                  std::to_string(std::llround(std::ceil(seconds_needed_))) +
                                  " s. Raise --budget or leave it out, or choose fewer cases with --filter.");
    } else if (noisy) {
      comparison.advice.push_back("To decide the inconclusive cases, raise --budget above " +
                                  std::to_string(std::llround(std::ceil(budget_))) +
                                  " s, choose them with --filter, or raise --threshold.");
    }
    return comparison;
  }

  TrialSide base_;
  TrialSide next_;
  const CompareOptions& options_;
  const TrialSettings& settings_;
  std::mt19937_64 random_;
  std::vector<PairedCase> cases_;
  bool stopped_ = false;
  std::size_t tested_ = 0;
  std::int64_t pairs_needed_ = 0;
  double seconds_needed_ = 0;
  double budget_ = std::numeric_limits<double>::infinity();
};

}  // namespace

Comparison compare_in_pairs(const Contender& base, const Contender& next, const CompareOptions& options,
                            const TrialSettings& settings) {
  return Trial(base, next, options, settings).run();
}

}  // namespace wavebench
