// Round numbers to mark along an axis.
#pragma once

#include <string>
#include <vector>

namespace wavebench {

/// At most about `most` multiples of 1, 2 or 5 times a power of ten, from `low` to `high`, and at least
/// `least_step` apart.
std::vector<double> linear_ticks(double low, double high, int most, double least_step = 0);

/// The same for a logarithmic axis. `low` is above zero.
std::vector<double> log_ticks(double low, double high, int most);

/// "0.25", "2000000" or "5e-9".
std::string tick_label(double value);

}  // namespace wavebench
