// Which limits hold for a case.
#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "compare/limits.h"
#include "results/case_filter.h"
#include "results/groups.h"

namespace wavebench {

/// A number from the file, in seconds, bytes or items if it has a unit.
struct LimitValue {
  double value = 0;
  std::size_t limit = 0;  ///< The index of the limit that gave it.
};

/// Whether it is given, and not lifted by null.
inline bool is_bound(const std::optional<LimitValue>& number) {
  return number && std::isfinite(number->value);
}

/// What the limits that match a case say of one metric: each key is that of the last one that gives it.
struct MetricLimits {
  std::optional<LimitValue> reference{};
  std::optional<LimitValue> lower{};
  std::optional<LimitValue> upper{};
  std::optional<LimitValue> min{};
  std::optional<LimitValue> max{};
  LimitUnit unit{};
};

class LimitFinder {
 public:
  explicit LimitFinder(std::vector<Limit> limits);

  const std::vector<Limit>& all() const { return limits_; }
  /// The indices of the limits that are for that case, in the file's order.
  std::vector<std::size_t> matching(const std::string& name) const;
  Groups<MetricLimits> by_metric(const std::vector<std::size_t>& indices) const;

 private:
  std::vector<Limit> limits_;
  std::unordered_map<std::string, std::vector<std::size_t>> named_;
  std::vector<std::size_t> with_pattern_;
  CaseFilterSet patterns_;
};

}  // namespace wavebench
