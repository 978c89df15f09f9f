// The levels of one series, and the steps and drifts between them. Values are logarithms of times.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace wavebench {

using LogTimes = std::span<const double>;

/// How the values of a series scatter round their level.
struct Scatter {
  double scale = 1;         ///< About the standard deviation of the values that are not outliers.
  double freedom = 0;       ///< The degrees of freedom behind `scale`. With 0, nothing is known.
  double outliers = 0.05;   ///< The share of the values that are far from their level.
  double independence = 1;  ///< What one value is worth: less than 1 if neighbours err alike.

  /// Minus the log-likelihood of a residual, which is Student's t or else an outlier. It is bounded, so no
  /// one value can prove a change.
  double loss(double residual) const;
  double loss(LogTimes values, double level) const;
  /// The most likely level near the median.
  double level(LogTimes values) const;
  /// At most minus the logarithm of the p-value, for a difference between the levels of so many values.
  double evidence(double difference, std::size_t before, std::size_t after) const;
};

/// `first` is the first value to leave the old level, and `last` the first at the new one.
struct Transition {
  std::size_t first = 0;
  std::size_t last = 0;

  bool is_drift() const { return last > first; }
};

struct LevelFit {
  std::vector<double> levels{};  ///< One for each value.
  std::vector<Transition> transitions{};

  double size_of(const Transition& item) const { return levels[item.last] - levels[item.first - 1]; }
};

/// The places at which the level changes, each with at least `penalty` of log-likelihood in its favour. A
/// drift comes out as a staircase. Takes time in proportion to the number of values.
std::vector<std::size_t> find_steps(LogTimes values, const Scatter& scatter, double penalty);

/// The levels between the steps, with a drift in place of the steps that one explains better.
LevelFit fit_drifts(LogTimes values, const std::vector<std::size_t>& steps, const Scatter& scatter,
                    double penalty);

/// The median of the values within `reach` of each one. It drops outliers, and keeps steps and slopes.
std::vector<double> running_median(LogTimes values, std::size_t reach);

}  // namespace wavebench
