#pragma once

#include <string>
#include <vector>

#include "report/document.h"

namespace wavebench::page {

struct Tick {
  double position = 0;
  std::string label;
};

/// An axis, fitted to the values on it. Positions are percentages of its length.
class AxisScale {
 public:
  /// Values that cannot be shown are ignored. `axis` must outlive this.
  AxisScale(const Axis& axis, const std::vector<double>& values);

  /// False for what is not finite, and for zero on a logarithmic axis.
  bool can_show(double value) const;
  /// Whether the value is beyond an end of the axis.
  bool cuts_off(double value) const;
  /// From 0 to 100, whatever the value.
  double position(double value) const;
  /// Round values, few enough for their labels to fit on a phone.
  std::vector<Tick> ticks() const;

 private:
  double transformed(double value) const;
  std::vector<double> tick_values() const;

  const Axis& axis_;
  std::vector<double> values_;  ///< Those that can be shown, in order.
  double low_ = 0;              ///< Both ends are transformed.
  double high_ = 1;
};

/// What to fit an axis to: the ranges' values, and those ends of their spreads that are not far beyond them.
std::vector<double> values_to_fit(const Axis& axis, const std::vector<Range>& ranges);

}  // namespace wavebench::page
