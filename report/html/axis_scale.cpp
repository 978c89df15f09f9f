#include "report/html/axis_scale.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/axis_ticks.h"

namespace wavebench::page {
namespace {

constexpr int most_ticks = 5;
// Room for a marker at each end, as a part of the axis.
constexpr double margin = 0.06;
// In decades. A narrower axis would make the noise between equal values look like a difference.
constexpr double least_log_span = 0.2;
// A spread may stretch a linear axis by this factor, which leaves the bars half of it.
constexpr double linear_reach = 2;
// No measurement lies beyond these, and within them no step of the arithmetic here overflows.
constexpr double smallest = 1e-100;
constexpr double largest = 1e100;

/// Whether the value lies far from both ends, as the median of a sound launch and a stalled one does.
bool is_midway(const Range& range) {
  return range.low > 0 && range.value > stall_ratio * range.low && range.high > 1.5 * range.value;
}

}  // namespace

AxisScale::AxisScale(const Axis& axis, const std::vector<double>& values) : axis_(axis) {
  std::ranges::copy_if(values, std::back_inserter(values_), [this](double value) { return can_show(value); });
  if (values_.empty()) return;
  std::ranges::sort(values_);
  low_ = transformed(values_.front());
  high_ = transformed(values_.back());
  if (!axis.categories.empty()) {
    low_ = -0.5;
    high_ = static_cast<double>(axis.categories.size()) - 0.5;
  } else if (axis.scale == Axis::linear) {
    low_ = 0;
    high_ = high_ > smallest ? high_ * (1 + margin) : 1;
  } else {
    const double room = std::max(margin * (high_ - low_), (least_log_span - (high_ - low_)) / 2);
    low_ -= room;
    high_ += room;
  }
}

bool AxisScale::can_show(double value) const {
  return value <= largest && value >= (axis_.scale == Axis::linear ? 0 : smallest);
}

bool AxisScale::cuts_off(double value) const {
  return !can_show(value) || transformed(value) < low_ || transformed(value) > high_;
}

double AxisScale::transformed(double value) const {
  return axis_.scale == Axis::linear ? value : std::log10(value);
}

double AxisScale::position(double value) const {
  if (!can_show(value)) return value > largest ? 100 : 0;
  return std::clamp(100 * (transformed(value) - low_) / (high_ - low_), 0.0, 100.0);
}

std::vector<double> AxisScale::tick_values() const {
  if (axis_.scale == Axis::linear) return linear_ticks(low_, high_, most_ticks);
  if (axis_.scale == Axis::log) return log_ticks(std::pow(10, low_), std::pow(10, high_), most_ticks);
  std::vector<double> spaced;
  for (const double value : values_ | std::views::reverse) {
    if (spaced.empty() || position(spaced.front()) - position(value) > 100.0 / most_ticks)
      spaced.insert(spaced.begin(), value);
  }
  return spaced;
}

std::vector<Tick> AxisScale::ticks() const {
  std::vector<Tick> ticks;
  if (const std::size_t count = axis_.categories.size(); count > 0) {
    // Names are wider than numbers. The newest always has its label.
    const std::size_t step = (count + most_ticks - 2) / (most_ticks - 1);
    for (std::size_t i = (count - 1) % step; i < count; i += step) {
      ticks.push_back({position(static_cast<double>(i)), axis_.categories[i]});
    }
    return ticks;
  }
  for (const double value : tick_values()) {
    ticks.push_back({position(value), value == 0 ? "0" : without_trailing_zeros(axis_.format(value))});
  }
  return ticks;
}

std::vector<double> values_to_fit(const Axis& axis, const std::vector<Range>& ranges) {
  std::vector<double> values;
  for (const Range& range : ranges) {
    if (!is_midway(range) && range.value >= smallest && range.value <= largest) values.push_back(range.value);
  }
  // With nothing to go by, all is shown.
  const auto [least, most] =
      values.empty() ? std::ranges::minmax_result<double>{0, largest} : std::ranges::minmax(values);
  const double reach = axis.scale == Axis::linear ? linear_reach : stall_ratio;
  for (const Range& range : ranges) {
    for (const double value : {range.low, range.value, range.high}) {
      if (value >= least / reach && value <= most * reach) values.push_back(value);
    }
    // The sound launch is one of the ends, so the nearer end is always on the axis.
    if (is_midway(range) && range.low > most) values.push_back(range.low);
    if (is_midway(range) && range.high < least) values.push_back(range.high);
  }
  return values;
}

}  // namespace wavebench::page
