// The units in which a file may give its times, and a picture its axes.
#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

namespace wavebench {

struct TimeUnit {
  std::string_view name;
  std::string_view plural;
  std::string_view symbol;
  double seconds;
};

inline constexpr double day_seconds = 86400;
/// The mean of the Gregorian calendar.
inline constexpr double year_seconds = 365.2425 * day_seconds;

inline constexpr TimeUnit time_units[] = {{"ns", "ns", "nanoseconds", 1e-9},
                                          {"µs", "µs", "us", 1e-6},
                                          {"ms", "ms", "milliseconds", 1e-3},
                                          {"s", "s", "sec", 1},
                                          {"second", "seconds", "secs", 1},
                                          {"minute", "minutes", "min", 60},
                                          {"hour", "hours", "h", 3600},
                                          {"day", "days", "d", day_seconds},
                                          {"week", "weeks", "wk", 7 * day_seconds},
                                          {"month", "months", "mon", year_seconds / 12},
                                          {"year", "years", "yr", year_seconds}};

/// By any of its three spellings.
inline std::optional<TimeUnit> find_time_unit(std::string_view word) {
  const auto* found = std::ranges::find_if(time_units, [&](const TimeUnit& unit) {
    return word == unit.name || word == unit.plural || word == unit.symbol;
  });
  return found == std::end(time_units) ? std::nullopt : std::optional(*found);
}

}  // namespace wavebench
