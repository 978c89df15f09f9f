// The units in which a limit may be written.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace wavebench {

struct LimitUnit {
  std::string name{};
  double scale = 1;  ///< The seconds, bytes or items in one of it.
};

/// Whether the metric is in seconds: `real_time`, `cpu_time`, and counters that end in `_seconds`.
bool is_time_metric(std::string_view metric);

/// Nothing if the metric cannot have a unit of that name.
std::optional<LimitUnit> find_unit(std::string_view metric, const std::string& name);

/// The names that find_unit takes, for a message.
std::string unit_choices(std::string_view metric);

/// The unit in which a time or a rate has up to three digits before the point. Other counters have none.
LimitUnit suitable_unit(std::string_view metric, double value);

}  // namespace wavebench
