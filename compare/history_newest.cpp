// judge_newest(): whether the newest file is slower than the stable stretch before it.
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <optional>

#include "compare/case_fit.h"
#include "compare/verdict_rule.h"
#include "core/median.h"

namespace wavebench {
namespace {

// A level that has held for more files than this is a stable stretch.
constexpr std::size_t longest_tail = 3;
// An earlier outlier is like the newest value if it is this share of its size.
constexpr double likeness = 0.75;
// One earlier file may have had such outliers once there are `files_for_precedent`, and one more for each
// further `files_per_precedent`. Otherwise one outlier would hide every later slowdown.
constexpr std::size_t files_for_precedent = 8;
constexpr std::size_t files_per_precedent = 100;
// In scales. Less is not worth keeping.
constexpr double least_excess = 1;

// The last one to three values of a case, where all are clearly above the level before them.
struct Tail {
  const CaseFit* item = nullptr;
  std::size_t length = 0;
  double base = 0;
  double excess = 0;  // Of the least of them, in the case's outlier scale.
  bool is_gross = false;
};

std::size_t allowed_precedents(std::size_t files) {
  return (files + files_per_precedent - files_for_precedent) / files_per_precedent;
}

// The unit in which the outliers of different cases are compared. A case that is noisy or often has outliers
// gets a larger one, so that it neither fails by them nor excuses other cases. The newest values count like
// any others, or they would stand out more than earlier ones do. `usual` is the scale of most cases.
double outlier_scale(const CaseFit& item, std::size_t length, double usual) {
  constexpr double scales_per_mad = 1.4826;
  // With more values than this, a case can show that it is quieter than the others.
  constexpr double few_values = 6;
  usual *= std::min(1.0, few_values / static_cast<double>(item.values.size()));
  std::vector<double> sizes(item.values.size());
  std::ranges::transform(item.values, item.fit.levels, sizes.begin(),
                         [](double a, double b) { return std::abs(a - b); });
  const std::size_t rank = std::max<std::size_t>(1, allowed_precedents(sizes.size())) + length;
  if (sizes.size() <= rank) return usual;
  std::ranges::nth_element(sizes, sizes.begin() + static_cast<std::ptrdiff_t>(rank), std::greater());
  const double often = sizes[rank] / usual_excess;
  return std::max({usual, often, sizes.size() > 2 * length ? scales_per_mad * median(sizes) : 0});
}

// The transition that ended the last stable stretch, or the first if there never was one. Nothing if it
// lasts. A case that only gets faster is as good as stable, or it would fail for an old slowdown.
std::optional<Transition> unsettled_since(const CaseFit& item) {
  std::optional<Transition> since;
  bool has_just_slowed = false;
  std::size_t end = item.values.size();
  for (std::size_t k = item.fit.transitions.size(); k > 0; --k) {
    const Transition place = item.fit.transitions[k - 1];
    const bool is_slowdown = item.fit.size_of(place) > 0;
    if (end - place.last > longest_tail || (place.is_drift() && !is_slowdown)) break;
    if (is_slowdown && item.values.size() - place.last <= longest_tail) has_just_slowed = true;
    since = place;
    end = place.first;
  }
  if (since && !has_just_slowed && item.fit.levels.back() > item.fit.levels[since->first - 1])
    return std::nullopt;
  return since;
}

// If half of the values lie far above the others, no file had the time between, so the upper half counts.
double stretch_level(const Scatter& scatter, LogTimes values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  const double upper = sorted[sorted.size() / 2];
  const double level = scatter.level(values);
  return upper - level > usual_excess * scatter.scale ? upper : level;
}

class NewestJudge {
 public:
  NewestJudge(const Timeline& timeline, const std::vector<CaseFit>& cases, History& history)
      : timeline_(timeline),
        history_(history),
        needed_(std::log(static_cast<double>(cases.size()) / false_alarm_rate)) {
    for (auto& files : excesses_) files.resize(history.files);
    std::vector<double> scales(cases.size());
    std::ranges::transform(cases, scales.begin(), [](const CaseFit& item) { return item.scatter.scale; });
    const double usual = median(scales);
    for (const CaseFit& item : cases) {
      const bool is_open =
          item.file_of(item.values.size() - 1) == history.newest.index && !take_fitted_slowdown(item);
      for (std::size_t length = longest_tail; length > 0; --length) {
        const double scale = outlier_scale(item, length, usual);
        record_excesses(item, length, scale);
        if (is_open) try_tail(item, length, scale);
      }
    }
    for (auto& files : excesses_) {
      for (std::vector<double>& excesses : files) std::ranges::sort(excesses, std::greater());
    }
  }

  void judge() {
    // The longest tail of a case comes first, and is the one to report.
    std::map<std::string, const Tail*> confirmed;
    std::map<std::string, const Tail*> doubtful;
    std::array<std::optional<double>, longest_tail> bars;
    for (std::size_t length = 1; length <= longest_tail; ++length)
      bars.at(length - 1) = least_unprecedented(length);
    for (const Tail& tail : tails_) {
      const std::optional<double> bar = bars.at(tail.length - 1);
      const bool counts =
          (bar && tail.excess >= *bar) || (tail.is_gross && !has_precedents(tail.length, 1, tail.excess));
      (counts ? confirmed : doubtful).emplace(tail.item->name, &tail);
    }
    for (const auto& [name, tail] : confirmed) history_.slower.push_back(change_of(*tail));
    for (const auto& [name, tail] : doubtful) {
      if (!confirmed.contains(name)) history_.suspects.push_back(change_of(*tail));
    }
  }

 private:
  bool is_slower(double difference) const { return is_beyond(difference, history_.options.threshold); }

  LevelChange change_of(const Tail& tail) const {
    const std::size_t first = tail.item->values.size() - tail.length;
    LevelChange change =
        change_at(timeline_, *tail.item, {first, first}, tail.base, tail.item->values.back());
    // It ends at the newest file's own time.
    change.latest_seconds = change.after_seconds;
    change.stray_seconds.reset();
    return change;
  }

  // Notes each run of slow values under the file in which it ends.
  void record_excesses(const CaseFit& item, std::size_t length, double scale) {
    for (std::size_t end = length; end <= item.values.size(); ++end) {
      double least = HUGE_VAL;
      for (std::size_t i = end - length; i < end; ++i)
        least = std::min(least, (item.values[i] - item.fit.levels[i]) / scale);
      // A short history has few outliers to go by, so its fast ones count too.
      if (length == 1 && allowed_precedents(history_.files) == 0) least = std::abs(least);
      if (least >= least_excess) excesses_.at(length - 1)[item.file_of(end - 1)].push_back(least);
    }
  }

  // A step or a drift that has passed its own test, and has not yet settled.
  bool take_fitted_slowdown(const CaseFit& item) {
    const std::optional<Transition> since = unsettled_since(item);
    if (!since) return false;
    const double base = item.fit.levels[since->first - 1];
    const double level = item.fit.levels.back();
    if (!is_slower(level - base) || item.values.back() < std::midpoint(base, level)) return false;
    // A drift may run on through several transitions.
    const Transition place{since->first, since->is_drift() ? item.fit.transitions.back().last : since->last};
    history_.slower.push_back(change_at(timeline_, item, place, base, level));
    return true;
  }

  void try_tail(const CaseFit& item, std::size_t length, double scale) {
    const LogTimes values = item.values;
    const std::vector<Transition>& transitions = item.fit.transitions;
    const std::optional<Transition> since = unsettled_since(item);
    // A tail lies within the last level, and has a fair part of it to be held against, or all that there is.
    const std::size_t last_level = values.size() - (transitions.empty() ? 0 : transitions.back().last);
    if (transitions.empty() ? length >= last_level : 2 * length > last_level + 1) return;
    const std::size_t first = values.size() - length;
    const bool is_drifting =
        !transitions.empty() && transitions.back().is_drift() && last_level <= longest_tail;

    // The stable stretch. A drift has none, so there it is the point that the drift has reached.
    const std::size_t to = since && !is_drifting ? since->first : first;
    const auto later = std::ranges::lower_bound(transitions, to, {}, &Transition::first);
    const std::size_t from = std::min(later == transitions.begin() ? 0 : std::prev(later)->last, to - 1);
    const double base = is_drifting ? item.fit.levels[first - 1]
                                    : stretch_level(item.scatter, values.subspan(from, to - from));

    const double excess = std::ranges::min(values.last(length)) - base;
    const std::span<const Reading> readings = item.timeline->readings;
    const double fastest = std::ranges::min(readings.last(length), {}, &Reading::fastest).fastest;
    const double slowest = std::ranges::max(readings.subspan(from, to - from), {}, &Reading::slowest).slowest;
    const bool is_gross = fastest > history_.options.max_ratio.value_or(HUGE_VAL) * slowest;
    // How far one value strays does not depend on how like its neighbours it is.
    Scatter scatter = item.scatter;
    if (length == 1) scatter.independence = 1;
    if (is_slower(excess) && (is_gross || scatter.evidence(excess, to - from, length) >= needed_))
      tails_.push_back({&item, length, base, excess / scale, is_gross});
  }

  // Whether too many earlier files ended runs of that length, in that many cases, with that excess.
  bool has_precedents(std::size_t length, std::size_t cases, double excess) const {
    // If a tail outnumbers the files before it, the doubt is whether those are outliers, and the tail tells.
    const std::span files = history_.files < 2 * length
                                ? std::span(excesses_.front()).last(length)
                                : std::span(excesses_.at(length - 1)).first(history_.files - length);
    const auto count = std::ranges::count_if(files, [&](const std::vector<double>& excesses) {
      return excesses.size() >= cases && excesses[cases - 1] >= excess;
    });
    // Only single values get the allowance. Each length is a further chance of a false alarm.
    return static_cast<std::size_t>(count) > (length == 1 ? allowed_precedents(history_.files) : 0);
  }

  // The least excess that counts in tails of that length. The slowest cases count together if earlier files
  // seldom had half as many outliers of about their size. That needs no model of the outliers, or of how
  // cases share them.
  std::optional<double> least_unprecedented(std::size_t length) const {
    std::vector<double> excesses;
    for (const Tail& tail : tails_) {
      if (tail.length == length) excesses.push_back(tail.excess);
    }
    std::ranges::sort(excesses, std::greater());
    for (std::size_t count = excesses.size(); count > 0; --count) {
      if (!has_precedents(length, (count + 1) / 2, likeness * excesses[count - 1]))
        return excesses[count - 1];
    }
    return std::nullopt;
  }

  const Timeline& timeline_;
  History& history_;
  double needed_;  // The evidence that a tail needs, with Bonferroni's correction for the cases.
  std::vector<Tail> tails_;
  // By the length of a run of slow values, and the file that ends it: each case's excess, the largest first.
  std::array<std::vector<std::vector<double>>, longest_tail> excesses_;
};

// No change of the code touches what the limit/ cases time. As in a comparison, a case must outdo them.
void excuse_the_machine(History& history) {
  double machine = 1;
  for (const LevelChange& change : history.slower) {
    if (CaseId::parse(change.name).is_limit()) machine = std::max(machine, change.ratio);
  }
  const auto excused = std::ranges::stable_partition(history.slower, [&](const LevelChange& change) {
    return change.gated && is_beyond(std::log(change.ratio / machine), history.options.threshold);
  });
  history.suspects.insert(history.suspects.end(), excused.begin(), excused.end());
  history.slower.erase(excused.begin(), excused.end());
}

}  // namespace

void judge_newest(const Timeline& timeline, const std::vector<CaseFit>& cases, History& history) {
  if (cases.empty()) return;
  NewestJudge(timeline, cases, history).judge();
  excuse_the_machine(history);
  for (LevelChange& change : history.slower) change.remains = true;
  for (auto* list : {&history.slower, &history.suspects})
    std::ranges::stable_sort(*list, std::greater(), &LevelChange::ratio);
}

}  // namespace wavebench
