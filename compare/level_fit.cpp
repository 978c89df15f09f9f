// find_steps(): dynamic programming proposes steps, and each is then tested and placed.
#include "compare/level_fit.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "core/median.h"

namespace wavebench {
namespace {

using Places = std::vector<std::size_t>;

// The degrees of freedom of the noise's t distribution. Few enough for heavy tails, at little cost without
// them.
constexpr double tail_freedom = 4;
// The density of outliers, over their share and the peak density. It is high, since outliers may all be
// alike.
constexpr double outlier_density = 0.2;
// Bounds the work for each value.
constexpr std::size_t most_trial_levels = 256;
// A level that comes and goes pays for two steps, though it is one event. So steps are proposed at a
// discount.
constexpr double proposal_discount = 0.75;
// Fewer values at a level are outliers. At either end, what came before or comes next is unknown.
constexpr std::size_t shortest_level = 3;
constexpr std::size_t shortest_end_level = 2;

LogTimes between(LogTimes values, std::size_t begin, std::size_t end) {
  return values.subspan(begin, end - begin);
}

// Levels half a scale apart, or further if that gives too many, wherever the series has been.
std::vector<double> trial_levels(LogTimes values, Scatter& scatter) {
  std::vector<double> visited = running_median(values, shortest_level - 1);
  visited.insert(visited.end(), {values.front(), values.back()});
  std::ranges::sort(visited);
  for (double spacing = scatter.scale / 2;; spacing *= 2) {
    std::vector<double> levels;
    for (const double value : visited) {
      if (levels.empty() || value >= levels.back() + spacing) levels.push_back(value);
    }
    scatter.scale = std::max(scatter.scale, spacing);
    if (levels.size() <= most_trial_levels) return levels;
  }
}

// The bounds of the stretches, 0 and the size included, that make the least of loss and penalties (Viterbi).
Places propose_bounds(LogTimes values, Scatter scatter, double penalty) {
  const std::vector<double> levels = trial_levels(values, scatter);
  std::vector<double> costs(levels.size());
  Places starts(levels.size());
  Places best_start(values.size());
  double best = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double fresh = best + penalty;
    best = std::numeric_limits<double>::infinity();
    for (std::size_t k = 0; k < levels.size(); ++k) {
      if (fresh < costs[k]) {
        costs[k] = fresh;
        starts[k] = i;
      }
      costs[k] += scatter.loss(values[i] - levels[k]);
      if (costs[k] < best) {
        best = costs[k];
        best_start[i] = starts[k];
      }
    }
  }
  Places bounds{values.size()};
  while (bounds.back() > 0) bounds.push_back(best_start[bounds.back() - 1]);
  std::ranges::reverse(bounds);
  return bounds;
}

// How far the step at bounds[k] is above what it needs. It must pass two tests: the likelihood withstands
// outliers, and Student's test allows for a scale that few values have measured.
double step_margin(LogTimes values, const Places& bounds, std::size_t k, const Scatter& scatter,
                   double penalty) {
  const LogTimes before = between(values, bounds[k - 1], bounds[k]);
  const LogTimes after = between(values, bounds[k], bounds[k + 1]);
  const LogTimes both = between(values, bounds[k - 1], bounds[k + 1]);
  const double from = scatter.level(before);
  const double to = scatter.level(after);
  const double joined =
      std::min({scatter.loss(both, scatter.level(both)), scatter.loss(both, from), scatter.loss(both, to)});
  const double gain = joined - scatter.loss(before, from) - scatter.loss(after, to);
  if (before.size() < (k == 1 ? shortest_end_level : shortest_level) ||
      after.size() < (k + 2 == bounds.size() ? shortest_end_level : shortest_level)) {
    return -penalty - 1 / (1 + std::max(gain, 0.0));  // Below any other margin, and still in order of gain.
  }
  return std::min(gain, scatter.evidence(to - from, before.size(), after.size())) - penalty;
}

// Dropping a step strengthens its neighbours, so each round drops only the weakest of a neighbourhood.
void drop_weak_steps(LogTimes values, Places& bounds, const Scatter& scatter, double penalty) {
  for (std::size_t count = 0; count != bounds.size();) {
    count = bounds.size();
    std::vector<double> margins(count);
    for (std::size_t k = 1; k + 1 < count; ++k) margins[k] = step_margin(values, bounds, k, scatter, penalty);
    Places kept{0};
    for (std::size_t k = 1; k < count; ++k) {
      const bool is_weakest = margins[k] < 0 && margins[k] <= std::min(margins[k - 1], margins[k + 1]);
      if (!is_weakest || kept.back() != bounds[k - 1]) kept.push_back(bounds[k]);
    }
    bounds = std::move(kept);
  }
}

// The median of the likelihood over the step's places, which is more often near the truth than its peak is.
std::size_t place_step(LogTimes values, std::size_t step, const Scatter& scatter) {
  // An outlier at the step fits neither level. A little over a half puts the step after it.
  constexpr double half = 0.55;
  const double from = scatter.level(values.first(step));
  const double to = scatter.level(values.subspan(step));
  std::vector<double> weights(values.size() - 1);
  double sum = 0;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    weights[i] = sum += scatter.loss(values[i] - to) - scatter.loss(values[i] - from);
  }
  const double peak = std::ranges::max(weights);
  sum = 0;
  for (double& weight : weights) weight = sum += std::exp(weight - peak);
  return 1 + static_cast<std::size_t>(std::ranges::lower_bound(weights, half * sum) - weights.begin());
}

}  // namespace

double Scatter::loss(double residual) const {
  const double base = 1 + residual * residual / (scale * scale * tail_freedom);
  // The power is (tail_freedom + 1) / 2.
  return -independence * std::log(1 / (base * base * std::sqrt(base)) + outlier_density * outliers);
}

double Scatter::loss(LogTimes values, double level) const {
  return std::accumulate(values.begin(), values.end(), 0.0,
                         [&](double sum, double value) { return sum + loss(value - level); });
}

double Scatter::level(LogTimes values) const {
  constexpr int rounds = 3;
  double centre = median({values.begin(), values.end()});
  for (int round = 0; round < rounds; ++round) {
    double pull = 0;
    double weights = 0;
    for (const double value : values) {
      const double distance = (value - centre) / scale;
      const double weight = 1 / (tail_freedom + distance * distance);
      pull += weight * (value - centre);
      weights += weight;
    }
    centre += pull / weights;
  }
  return centre;
}

// Student's two tails beyond t hold at most (1 + t^2 / f) ^ (-f / 2) * sqrt(2 / pi * (1 / f + 1 / t^2)),
// where f is the freedom. That is Mills' ratio, and is close in the far tail.
double Scatter::evidence(double difference, std::size_t before, std::size_t after) const {
  const double variance = scale * scale * (1 / static_cast<double>(before) + 1 / static_cast<double>(after));
  const double square = independence * difference * difference / variance;
  if (freedom <= 0 || square <= 0) return 0;
  return std::max(0.0, (freedom * std::log1p(square / freedom) -
                        std::log(2 / std::numbers::pi * (1 / freedom + 1 / square))) /
                           2);
}

std::vector<double> running_median(LogTimes values, std::size_t reach) {
  std::vector<double> medians(values.size());
  const std::size_t width = std::min(2 * reach + 1, values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    const LogTimes window = values.subspan(std::min(i - std::min(i, reach), values.size() - width), width);
    medians[i] = median({window.begin(), window.end()});
  }
  return medians;
}

std::vector<std::size_t> find_steps(LogTimes values, const Scatter& scatter, double penalty) {
  Places bounds = propose_bounds(values, scatter, proposal_discount * penalty);
  drop_weak_steps(values, bounds, scatter, penalty);
  for (std::size_t k = 1; k + 1 < bounds.size(); ++k) {
    const std::size_t begin = bounds[k - 1];
    bounds[k] = begin + place_step(between(values, begin, bounds[k + 1]), bounds[k] - begin, scatter);
  }
  return {bounds.begin() + 1, bounds.end() - 1};
}

}  // namespace wavebench
