// Round numbers to mark along an axis, for the scalogram and for the report's charts.
#pragma once

#include <string>
#include <vector>

namespace wavebench {

/// The multiples, from `low` to `high`, of the smallest step that gives at most `most` of them. A step is 1,
/// 2 or 5 times a power of ten, and at least `least_step`.
std::vector<double> linear_ticks(double low, double high, int most, double least_step = 0);

/// At most `most` round values for a logarithmic axis. `low` is above zero.
std::vector<double> log_ticks(double low, double high, int most);

/// "0.25", "2000000" or "5e-9".
std::string tick_label(double value);

}  // namespace wavebench
