#include "compare/limit_units.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/text.h"

namespace wavebench {
namespace {

using Units = std::vector<LimitUnit>;

Units time_units() { return {{"ns", 1e-9}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1}}; }

Units decimal_units(const std::string& base) {
  return {{base, 1},         {"k" + base, 1e3},  {"M" + base, 1e6},
          {"G" + base, 1e9}, {"T" + base, 1e12}, {"P" + base, 1e15}};
}

// What a prefix may stand before. A closed list, since a word such as "Tasks" would otherwise be read as a
// prefix and a unit. A standard rate's name says what it counts, though items are often operations.
std::vector<std::string> base_units(std::string_view metric) {
  if (metric.ends_with("bytes_per_second")) return {"B/s", "/s"};
  if (metric == "items_per_second" || metric == "flops_per_second") return {"/s", "FLOP/s"};
  return {"B", "B/s", "/s", "FLOP/s"};
}

Units counter_units(std::string_view metric) {
  Units units = decimal_units("");
  for (const std::string& base : base_units(metric)) {
    for (const LimitUnit& unit : decimal_units(base)) units.push_back(unit);
    if (!base.starts_with('B')) continue;
    units.insert(
        units.end(),
        {{"Ki" + base, 0x1p10}, {"Mi" + base, 0x1p20}, {"Gi" + base, 0x1p30}, {"Ti" + base, 0x1p40}});
  }
  return units;
}

}  // namespace

bool is_time_metric(std::string_view metric) {
  return metric == "real_time" || metric == "cpu_time" || metric.ends_with("_seconds");
}

std::optional<LimitUnit> find_unit(std::string_view metric, const std::string& name) {
  const Units units = is_time_metric(metric) ? time_units() : counter_units(metric);
  // The micro sign and the Greek letter look alike.
  const auto unit =
      std::ranges::find(units, name == "\u00b5s" || name == "\u03bcs" ? "us" : name, &LimitUnit::name);
  return unit == units.end() ? std::nullopt : std::optional(*unit);
}

std::string unit_choices(std::string_view metric) {
  if (is_time_metric(metric)) return "ns, us, ms or s";
  return join(base_units(metric), " or ") +
         ", which may follow k, M, G, T or P (bytes also Ki, Mi, Gi or Ti)";
}

LimitUnit suitable_unit(std::string_view metric, double value) {
  if (!is_time_metric(metric) && !metric.ends_with("_per_second")) return {};
  const Units units = is_time_metric(metric)                 ? time_units()
                      : metric.ends_with("bytes_per_second") ? decimal_units("B/s")
                      : metric == "flops_per_second"         ? decimal_units("FLOP/s")
                                                             : decimal_units("/s");
  return *std::find_if(units.begin(), units.end() - 1,
                       [value](const LimitUnit& unit) { return std::abs(value) < 1000 * unit.scale; });
}

}  // namespace wavebench
