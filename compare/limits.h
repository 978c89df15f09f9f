// What a limits file holds. docs/limits.md describes it, and results/limits.schema.json defines it.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compare/limit_units.h"
#include "results/case_filter.h"
#include "results/result_file.h"

namespace wavebench {

/// The `wavebench_limits_schema` that this build writes, and the newest that it reads.
inline constexpr int limits_schema = 1;

/// The metric that a limit holds unless it names another.
inline constexpr const char* time_metric = "real_time";

/// One item of the file. What it leaves unset comes from earlier ones, and an infinity lifts their bound.
struct Limit {
  std::string name{};                   ///< Of the one case that it is for, unless it has a pattern.
  std::optional<CaseFilter> pattern{};  ///< Of the cases that it is for.
  std::string metric = time_metric;
  LimitUnit unit{};  ///< Of `reference`, `min` and `max`.
  std::optional<double> reference{};
  std::optional<double> lower{};  ///< How far below the reference a value may be, as a fraction from 0.
  std::optional<double> upper{};
  std::optional<double> min{};
  std::optional<double> max{};
  std::string comment{};  ///< As JSON text, or empty.
};

struct LimitsFile {
  Context context{};  ///< Of the run that the references come from.
  std::vector<PlatformFinding> findings{};
  std::vector<Limit> limits{};
  Labels remarks{};                 ///< The top level's `comment` and `$schema`, as JSON text.
  bool has_loose_comments = false;  ///< Whether its text had comments outside the JSON, which are not kept.
};

/// "limits[3]", as messages name that item.
inline std::string limit_place(std::size_t index) { return "limits[" + std::to_string(index) + "]"; }

/// Throws InputError, naming `source`, the place and the cause. People edit these files, so a key that is
/// unknown or comes twice is refused.
LimitsFile parse_limits(std::string_view text, std::string_view source);

/// "-" is standard input.
LimitsFile read_limits(const std::string& path);

/// With one limit to a line.
std::string to_json(const LimitsFile& file);

}  // namespace wavebench
