#include "validate/period_finder.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <set>

#include "validate/row_model.h"

namespace wavebench {
namespace {

using Runs = std::span<const SampleRange>;
using Steps = std::vector<std::int64_t>;

// Enough for several large tiles, even if their errors are scattered.
constexpr std::size_t most_runs = 4096;
// Any two errors are a period apart.
constexpr std::int64_t least_wrong_tiles = 3;
// A pattern is believed if errors at random places would match as well in at most this share of rows.
constexpr double most_chance = 1e-6;
// A block has a whole number of warps, and at most so many threads.
constexpr std::int64_t warp_threads = 32;
constexpr std::int64_t most_block_threads = 1024;

/// The step that makes up nearly all the distance, if one does.
std::optional<std::int64_t> ruling_step(Steps steps) {
  const auto middle = steps.begin() + std::ssize(steps) / 2;
  std::ranges::nth_element(steps, middle);
  const std::int64_t distance = std::reduce(steps.begin(), steps.end());
  return 4 * *middle * std::ranges::count(steps, *middle) > 3 * distance ? std::optional(*middle)
                                                                         : std::nullopt;
}

/// Adds the periods that the steps between clusters of errors suggest, although some clusters are missing.
void add_periods(std::set<std::int64_t>& periods, const Steps& steps) {
  periods.insert(std::reduce(steps.begin(), steps.end(), std::int64_t{0},
                             [](std::int64_t a, std::int64_t b) { return std::gcd(a, b); }));
  Steps sorted = steps;
  const auto quartile = sorted.begin() + std::ssize(sorted) / 4;
  std::ranges::nth_element(sorted, quartile);
  periods.insert(*quartile);

  // The mean step, for clusters that start at slightly different places in their tiles.
  auto mean = static_cast<double>(*quartile);
  double distance = 0;
  double tiles = 0;
  for (const std::int64_t step : steps) {
    distance += static_cast<double>(step);
    tiles += std::round(static_cast<double>(step) / mean);
    if (tiles >= least_wrong_tiles) mean = distance / tiles;
  }
  for (const int slack : {-1, 0, 1}) periods.insert(std::llround(mean) + slack);
}

/// The usual sizes of a tile, and those that the runs suggest when ever wider holes between them are closed.
std::set<std::int64_t> likely_periods(Runs runs) {
  const std::int64_t longest = (runs.back().end - runs.front().begin) / (least_wrong_tiles - 1);
  std::set<std::int64_t> periods;
  for (std::int64_t size = 2; size <= longest; size *= 2) periods.insert(size);
  for (std::int64_t size = warp_threads; size <= most_block_threads; size += warp_threads)
    periods.insert(size);
  for (std::int64_t hole = 1;; hole *= 2) {
    Steps steps;
    std::int64_t start = runs.front().begin;
    for (std::size_t i = 1; i < runs.size(); ++i) {
      if (runs[i].begin - runs[i - 1].end < hole) continue;
      steps.push_back(runs[i].begin - start);
      start = runs[i].begin;
    }
    if (std::ssize(steps) < least_wrong_tiles - 1) break;
    // Evenly spaced errors have no longer period, although a stray one may make a multiple fit better.
    if (const auto step = ruling_step(steps); step && hole == 1) return {*step};
    add_periods(periods, steps);
  }
  std::erase_if(periods, [&](std::int64_t period) { return period < 2 || period > longest; });
  return periods;
}

/// The narrowest window that holds every run. Nothing if that is the whole period.
std::optional<TilePattern> narrowest_window(Runs runs, std::int64_t period) {
  std::vector<SampleRange> folded;
  std::int64_t reach = -period;
  for (const SampleRange run : runs) {
    const std::int64_t begin = run.begin % period;
    folded.push_back({begin, begin + run.size()});
    reach = std::max(reach, folded.back().end - period);
  }
  std::ranges::sort(folded, {}, &SampleRange::begin);
  TilePattern window{.period = period, .width = period};
  for (const SampleRange run : folded) {
    if (const std::int64_t width = period - (run.begin - reach); width < window.width) {
      window.start = run.begin;
      window.width = width;
    }
    reach = std::max(reach, run.end);
  }
  return window.width < period ? std::optional(window) : std::nullopt;
}

/// The start of the repeat of the window that begins at or before `sample`.
std::int64_t window_before(const TilePattern& pattern, std::int64_t sample) {
  return sample - modulo(sample - pattern.start, pattern.period);
}

/// Counts the pattern's wrong tiles, and returns the logarithm of the odds against it being chance.
///
/// Had a tile's errors been rotated at random within the tile, they would still fit the window in some share
/// of cases. The product of those shares assumes nothing about how dense or clustered errors are. Windows at
/// the ends of `range` do not count, since errors there are no coincidence.
double weigh(TilePattern& pattern, Runs runs, SampleRange range) {
  const auto period = static_cast<double>(pattern.period);
  const std::int64_t gap = pattern.period - pattern.width;
  const auto ways_to_hold_gap = [&](std::int64_t clean) {
    return std::max<std::int64_t>(0, clean - gap + 1);
  };
  double odds = 0;
  std::int64_t wrong = 0;
  Steps starts;
  for (auto run = runs.begin(); run != runs.end();) {
    const std::int64_t start = window_before(pattern, run->begin);
    const SampleRange first = *run;
    std::int64_t samples = first.size();
    std::int64_t ways = 0;
    for (++run; run != runs.end() && run->begin < start + pattern.period; ++run) {
      samples += run->size();
      ways += ways_to_hold_gap(run->begin - run[-1].end);
    }
    ways += ways_to_hold_gap(first.begin + pattern.period - run[-1].end);
    if (start <= range.begin || start + pattern.width >= range.end) continue;
    odds += std::log(period / static_cast<double>(ways));
    wrong += samples;
    starts.push_back(start);
  }
  pattern.wrong_tiles = std::ssize(starts);
  pattern.is_filled = 2 * wrong >= pattern.wrong_tiles * pattern.width;
  if (pattern.wrong_tiles < least_wrong_tiles) return 0;
  std::adjacent_difference(starts.begin(), starts.end(), starts.begin());
  // If the wrong tiles are evenly spaced but not neighbours, this is only a part of the true period.
  if (ruling_step({starts.begin() + 1, starts.end()}).value_or(0) > pattern.period) return 0;

  // The period, the width and the place were all chosen to fit.
  const bool is_at_end = pattern.touches_tile_end(0) || pattern.touches_tile_end(range.begin);
  const auto widths = static_cast<double>(std::min(pattern.width, gap));
  const double places = is_at_end ? static_cast<double>(pattern.width + 1) : period;
  return odds - std::log(period * widths * places);
}

/// Of the signal's steps with those `lag` samples later, without its sign. Steps are blind to an offset.
long double step_correlation(std::span<const double> signal, std::int64_t lag) {
  long double products = 0;
  long double early_squares = 0;
  long double late_squares = 0;
  for (std::int64_t n = 1; n + lag < std::ssize(signal); ++n) {
    const long double early = static_cast<long double>(signal[n]) - signal[n - 1];
    const long double late = static_cast<long double>(signal[n + lag]) - signal[n + lag - 1];
    products += early * late;
    early_squares += early * early;
    late_squares += late * late;
  }
  return products == 0 ? 0 : std::abs(products) / std::sqrt(early_squares * late_squares);
}

}  // namespace

std::int64_t TilePattern::offset(std::int64_t origin) const { return modulo(start - origin, period); }

bool TilePattern::touches_tile_end(std::int64_t origin) const {
  return offset(origin) == 0 || offset(origin) + width >= period;
}

void PeriodFinder::close_run(std::int64_t next) {
  const SampleRange run = open_;
  open_ = {next, next};
  if (run.size() == 0) return;
  if (is_chosen_) {
    if (pattern_) extend_pattern(run);
    return;
  }
  runs_.push_back(run);
  if (runs_.size() < most_runs) return;
  choose_pattern(run.end + 1);
  runs_ = std::vector<SampleRange>();
}

void PeriodFinder::finish() {
  close_run(range_.end);
  if (!is_chosen_) choose_pattern(range_.end);
  if (!pattern_) return;
  const std::int64_t last = window_before(*pattern_, range_.end - pattern_->width - 1);
  pattern_->tiles = (last - window_before(*pattern_, range_.begin)) / pattern_->period;
  pattern_->wrong_tiles = std::min(pattern_->wrong_tiles, pattern_->tiles);
}

void PeriodFinder::choose_pattern(std::int64_t end) {
  is_chosen_ = true;
  // A run at either end may belong to a tile that the range cuts short.
  Runs inner = runs_;
  if (!inner.empty() && inner.front().begin == range_.begin) inner = inner.subspan(1);
  if (!inner.empty() && inner.back().end == range_.end) inner = inner.first(inner.size() - 1);
  if (std::ssize(inner) < least_wrong_tiles) return;

  double best = -std::log(most_chance);
  for (const std::int64_t period : likely_periods(inner)) {
    std::optional<TilePattern> window = narrowest_window(inner, period);
    if (!window || !holds(*window, runs_.front()) || !holds(*window, runs_.back())) continue;
    if (const double odds = weigh(*window, inner, {range_.begin, std::min(end, range_.end)}); odds > best) {
      best = odds;
      pattern_ = window;
    }
  }
  if (!pattern_) return;
  widest_ = pattern_->width + std::min(pattern_->width, (pattern_->period - pattern_->width) / 2);
  last_start_ = runs_.back().begin;
}

// The faintest errors of a window may pass the limit only now and then, so it may grow a little.
void PeriodFinder::extend_pattern(SampleRange run) {
  TilePattern& pattern = *pattern_;
  if (!holds(pattern, run)) {
    const std::vector<SampleRange> both{{pattern.start, pattern.start + pattern.width}, run};
    const std::optional<TilePattern> wider = narrowest_window(both, pattern.period);
    if (!wider || wider->width > widest_) {
      pattern_.reset();
      return;
    }
    pattern.start = wider->start;
    pattern.width = wider->width;
  }
  if (window_before(pattern, run.begin) > last_start_) ++pattern.wrong_tiles;
  last_start_ = run.begin;
}

bool PeriodFinder::holds(const TilePattern& pattern, SampleRange run) const {
  if (run.begin == range_.begin) run.begin += pattern.width;
  if (run.end == range_.end) run.end -= pattern.width;
  return run.size() <= 0 || run.end <= window_before(pattern, run.begin) + pattern.width;
}

bool PeriodFinder::agrees_with(const TilePattern& pattern) const {
  return !runs_.empty() && std::ranges::all_of(runs_, [&](SampleRange run) { return holds(pattern, run); });
}

bool signal_has_period(std::span<const double> signal, SampleRange range, std::int64_t period) {
  constexpr long double repeating = 0.99;
  constexpr std::int64_t least_compared = 4096;
  const auto part = signal.subspan(range.begin, std::min(range.size(), std::max(least_compared, 4 * period)));
  return step_correlation(part, period) > repeating && step_correlation(part, period / 2) <= repeating;
}

}  // namespace wavebench
