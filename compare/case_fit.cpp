// fit_cases(): a rough fit shows how each case scatters, and a second fit uses that.
#include "compare/case_fit.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "compare/verdict_rule.h"
#include "core/median.h"

namespace wavebench {
namespace {

// Even a series without noise gets this scale, so that rounding is no change.
constexpr double least_scale = 0.001;
// In scales.
constexpr double outlier_distance = 5;
// However clean a history is, the next value may be an outlier.
constexpr double least_outliers = 0.005;
// The most degrees of freedom that a case borrows from the other cases, and from the samples within its
// files.
constexpr double most_pooled_freedom = 4;
constexpr double within_file_freedom = 2;

// A coarse clock gives mostly ties, and hops of one tick that come straight back. Its noise is in those hops.
double tick_scale(LogTimes values, const std::vector<double>& sorted_jumps) {
  constexpr double least_ticks = 0.3;
  const auto tick = std::ranges::upper_bound(sorted_jumps, least_scale);
  if (tick == sorted_jumps.end()) return 0;
  int hops = 0;
  for (std::size_t i = 2; i < values.size(); ++i) {
    const double jump = std::abs(values[i] - values[i - 1]);
    if (std::abs(values[i] - values[i - 2]) < least_scale && jump >= *tick && jump < 1.5 * *tick) ++hops;
  }
  const double share =
      static_cast<double>(sorted_jumps.end() - tick) / static_cast<double>(sorted_jumps.size());
  return hops < 2 ? 0 : *tick * std::max(least_ticks, std::sqrt(share));
}

// From the jumps between neighbours, of which a step or an outlier spoils only one or two.
Scatter rough_scatter(LogTimes values) {
  constexpr double median_jump = 0.954;  // Of normal noise, in standard deviations.
  std::vector<double> jumps;
  for (std::size_t i = 1; i < values.size(); ++i) jumps.push_back(std::abs(values[i] - values[i - 1]));
  if (jumps.size() < 2) return {.scale = least_scale};
  std::ranges::sort(jumps);
  return {.scale =
              std::max({least_scale, jumps[(jumps.size() - 1) / 2] / median_jump, tick_scale(values, jumps)}),
          .freedom = static_cast<double>(jumps.size() - 1)};
}

// Among many short series, some look quiet by chance. So a scale is raised towards what the other cases and
// its own samples suggest, the more so the fewer values it has. It is never lowered: a case may well be
// noisy.
void borrow_scales(std::vector<CaseFit>& cases) {
  std::vector<double> scales;
  double all_freedom = 0;
  for (const CaseFit& item : cases) {
    if (item.scatter.freedom > 0) scales.push_back(item.scatter.scale);
    all_freedom += item.scatter.freedom;
  }
  const double usual = scales.empty() ? least_scale : median(scales);
  for (CaseFit& item : cases) {
    Scatter& scatter = item.scatter;
    const auto borrow = [&scatter](double scale, double freedom) {
      if (freedom <= 0) return;
      scatter.freedom += freedom;
      if (scale > scatter.scale) scatter.scale *= std::pow(scale / scatter.scale, freedom / scatter.freedom);
    };
    borrow(usual, std::min(most_pooled_freedom, (all_freedom - scatter.freedom) / 2));
    std::vector<double> deviations;
    deviations.reserve(item.values.size());
    for (const Reading& reading : item.timeline->readings) deviations.push_back(reading.deviation);
    if (const double within = median(deviations); within > 0) borrow(within, within_file_freedom);
  }
}

// What a fit leaves unexplained, but for the newest value, which is yet to be judged.
struct Residuals {
  double count = 0;
  double outliers = 0;
  double squares = 0;   // In scales, without the outliers.
  double products = 0;  // Of neighbours, likewise.

  explicit Residuals(const CaseFit& item) : count(static_cast<double>(item.values.size() - 1)) {
    double previous = 0;
    for (std::size_t i = 0; i + 1 < item.values.size(); ++i) {
      const double residual = (item.values[i] - item.fit.levels[i]) / item.scatter.scale;
      if (std::abs(residual) > outlier_distance) {
        ++outliers;
        continue;
      }
      squares += residual * residual;
      products += residual * previous;
      previous = residual;
    }
  }
};

// More outliers in a row than can be chance are a level that scatters more than the rest. This is its scale.
double restless_scale(const CaseFit& item) {
  // A busy machine gives short runs too. Taking one for a level would hide the case's small steps.
  constexpr std::size_t shortest_past_run = 10;
  constexpr std::size_t shortest_newest_run = 4;
  const LogTimes values = item.values;
  double scale = 0;
  std::size_t begin = 0;
  for (std::size_t i = 0; i <= values.size(); ++i) {
    if (i < values.size() && values[i] - item.fit.levels[i] > outlier_distance * item.scatter.scale) continue;
    if (i - begin >= (i == values.size() ? shortest_newest_run : shortest_past_run))
      scale = std::max(scale, rough_scatter(values.subspan(begin, i - begin)).scale);
    begin = i + 1;
  }
  return scale;
}

void refine_scatters(std::vector<CaseFit>& cases) {
  // As if this many values without outliers or correlation had been seen as well.
  constexpr double prior_count = 20;
  constexpr double most_correlation = 0.8;
  const std::vector<Residuals> residuals(cases.begin(), cases.end());
  const auto total = [&](double Residuals::*field) {
    double sum = 0;
    for (const Residuals& item : residuals) sum += item.*field;
    return sum;
  };
  const double outliers =
      std::max(least_outliers, total(&Residuals::outliers) / (total(&Residuals::count) + prior_count));
  const double correlation = std::clamp(
      total(&Residuals::products) / (total(&Residuals::squares) + prior_count), 0.0, most_correlation);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Residuals& own = residuals[i];
    Scatter scatter = rough_scatter(cases[i].values);
    const double free = own.count - own.outliers - 1 - static_cast<double>(cases[i].fit.transitions.size());
    if (free >= 1)
      scatter.scale = std::max(scatter.scale, cases[i].scatter.scale * std::sqrt(own.squares / free));
    if (scatter.freedom > 0) scatter.freedom = std::max(1.0, free);
    scatter.outliers = std::max(outliers, (own.outliers - 1) / (own.count + prior_count));
    scatter.independence = (1 - correlation) / (1 + correlation);
    cases[i].scatter = scatter;
  }
}

void fit_case(CaseFit& item, std::size_t cases) {
  // Bonferroni's correction, for every case and every place that a step could have.
  const std::size_t places = std::max<std::size_t>(item.values.size(), 4) - 3;
  const double penalty = std::log(static_cast<double>(cases * places) / false_alarm_rate);
  item.fit = fit_drifts(item.values, find_steps(item.values, item.scatter, penalty), item.scatter, penalty);
}

void fit_levels(std::vector<CaseFit>& cases) {
  borrow_scales(cases);
  for (CaseFit& item : cases) {
    fit_case(item, cases.size());
    if (const double scale = restless_scale(item); scale > item.scatter.scale) {
      item.scatter.scale = scale;
      fit_case(item, cases.size());
    }
  }
}

// One value makes no level, but a gross slowdown needs no statistics, even just after the first file.
void split_off_first(CaseFit& item, double max_ratio) {
  std::vector<Transition>& transitions = item.fit.transitions;
  const std::span<const Reading> readings = item.timeline->readings;
  const std::span later =
      readings.first(transitions.empty() ? readings.size() : transitions.front().first).subspan(1);
  if (later.size() < 2 ||
      std::ranges::min(later, {}, &Reading::fastest).fastest <= max_ratio * readings.front().slowest)
    return;
  item.fit.levels.front() = item.values.front();
  transitions.insert(transitions.begin(), Transition{1, 1});
}

}  // namespace

std::vector<CaseFit> fit_cases(const Timeline& timeline, std::optional<double> max_ratio) {
  std::vector<CaseFit> cases;
  for (const auto& [name, series] : timeline.cases) {
    if (series.readings.size() < 2) continue;
    CaseFit& item = cases.emplace_back(CaseFit{name, &series});
    for (const Reading& reading : series.readings) item.values.push_back(std::log(reading.seconds));
    item.scatter = rough_scatter(item.values);
    item.scatter.outliers = least_outliers;
  }
  fit_levels(cases);
  refine_scatters(cases);
  fit_levels(cases);
  for (CaseFit& item : cases) split_off_first(item, max_ratio.value_or(HUGE_VAL));
  return cases;
}

}  // namespace wavebench
