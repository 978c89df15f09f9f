#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace wavebench {

/// The middle value, or the mean of the middle two. `values` must not be empty.
inline double median(std::vector<double> values) {
  const auto upper = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, upper);
  return values.size() % 2 == 1 ? *upper : std::midpoint(*std::max_element(values.begin(), upper), *upper);
}

}  // namespace wavebench
