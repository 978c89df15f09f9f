#include "compare/history.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "compare/case_fit.h"
#include "compare/comparison_wording.h"
#include "compare/verdict_rule.h"

namespace wavebench {
namespace {

// Changes are listed from this share of the threshold, since small ones add up.
constexpr double listed_share = 1.0 / 3;

HistoryPlace place_of(const Timeline& timeline, std::size_t index) {
  return {index, timeline.files[index].name, timeline.files[index].commit};
}

void add_changes(const Timeline& timeline, const CaseFit& item, History& history) {
  const double threshold = history.options.threshold;
  const std::vector<double>& levels = item.fit.levels;
  // A case does not get rid of a slowdown by failing.
  const bool is_current =
      item.file_of(levels.size() - 1) == history.newest.index ||
      std::ranges::count(timeline.files.back().rest.failed, item.name, &UntimedCase::name) > 0;
  for (const Transition& place : item.fit.transitions) {
    if (std::abs(item.fit.size_of(place)) <= std::log1p(listed_share * threshold)) continue;
    const double from = levels[place.first - 1];
    LevelChange& change =
        history.changes.emplace_back(change_at(timeline, item, place, from, levels[place.last]));
    change.is_undone = change.ratio > 1 && !is_beyond(levels.back() - from, threshold);
    const bool stands = is_current && change.ratio > 1 && !change.is_undone;
    const double newest = item.values.back();
    change.is_back = stands && change.stray_seconds && !is_beyond(newest - from, threshold) &&
                     newest < std::midpoint(from, levels.back());
    change.remains = stands && !change.is_back;
  }
}

// No change of the code touches what a limit/ case times, so one that moves too points to the machine.
void name_floors(std::vector<LevelChange>& changes) {
  for (const LevelChange& floor : changes) {
    if (floor.gated || !CaseId::parse(floor.name).is_limit()) continue;
    for (LevelChange& change : changes) {
      const bool coincides = floor.first.index <= change.last.index && change.first.index <= floor.last.index;
      if (change.gated && coincides && std::log(floor.ratio) / std::log(change.ratio) > 0.5)
        change.floor = floor.name;
    }
  }
}

void list_unjudged(const Timeline& timeline, const std::vector<CaseFit>& cases, History& history) {
  const ResultFile& newest = timeline.files.back().rest;
  history.failed = newest.failed;
  for (const auto& [name, series] : timeline.cases) {
    const bool is_zero = std::ranges::count(series.zeros, history.newest.index) > 0;
    if (!series.zeros.empty()) history.zeros.push_back({name, series.zeros.size(), is_zero});
    if (series.readings.empty() || is_zero) continue;
    const std::size_t age = history.newest.index - series.readings.back().file;
    if (age == 1 && !newest.has_reason(name)) history.missing.push_back(name);
    if (age > 0) continue;
    const auto fit = std::ranges::lower_bound(cases, name, {}, &CaseFit::name);
    const bool has_past = fit != cases.end() && fit->name == name;
    if (has_past &&
        (fit->scatter.freedom > 0 || std::ranges::count(history.slower, name, &LevelChange::name) > 0)) {
      ++history.judged;
    } else {
      history.undecided.push_back(name);
    }
  }
}

}  // namespace

LevelChange change_at(const Timeline& timeline, const CaseFit& item, Transition place, double from,
                      double to) {
  const std::size_t before = item.file_of(place.first - 1);
  const std::size_t after = item.file_of(place.last);
  const double latest = item.fit.levels.back();
  const bool is_stray = item.file_of(item.values.size() - 1) + 1 == timeline.files.size() &&
                        std::abs(item.values.back() - latest) > usual_excess * item.scatter.scale;
  return {
      .name = item.name,
      .previous = place_of(timeline, before),
      .first = place_of(timeline, item.file_of(place.first)),
      .last = place_of(timeline, after),
      .before_seconds = ratio_of(from),
      .after_seconds = ratio_of(to),
      .ratio = ratio_of(to - from),
      .gated = item.timeline->gated,
      .differences = list_changes(timeline.files[before].rest, timeline.files[after].rest, {}).differences,
      .latest_seconds = ratio_of(latest),
      .stray_seconds = is_stray ? std::optional(ratio_of(item.values.back())) : std::nullopt};
}

std::vector<const LevelChange*> History::lasting_slowdowns() const {
  std::vector<const LevelChange*> found;
  for (const LevelChange& change : changes) {
    if (change.remains && change.gated) found.push_back(&change);
  }
  std::ranges::stable_sort(found, std::greater(), &LevelChange::remaining_ratio);
  return found;
}

History analyse_history(const Timeline& timeline, const HistoryOptions& options) {
  History history{.options = options,
                  .files = timeline.files.size(),
                  .newest = place_of(timeline, timeline.files.size() - 1),
                  .partial = timeline.files.back().rest.is_partial(),
                  .order_doubt = order_doubt(timeline)};
  if (history.files > 1)
    history.platform = platform_changes(
        list_changes(timeline.files[history.files - 2].rest, timeline.files.back().rest, {}));
  const std::vector<CaseFit> cases = fit_cases(timeline, options.max_ratio);
  for (const CaseFit& item : cases) add_changes(timeline, item, history);
  std::ranges::stable_sort(history.changes, {}, [](const LevelChange& change) { return change.first.index; });
  name_floors(history.changes);
  judge_newest(timeline, cases, history);
  list_unjudged(timeline, cases, history);
  return history;
}

}  // namespace wavebench
