// What the writer and the reader of result files must agree on.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace wavebench {

/// Every other number in an entry is a counter.
inline bool is_standard_field(std::string_view key) {
  constexpr auto fields = std::to_array<std::string_view>(
      {"name", "run_name", "run_type", "launch", "repetitions", "repetition_index", "iterations", "real_time",
       "cpu_time", "time_unit", "labels", "family_index", "per_family_instance_index"});
  return std::ranges::find(fields, key) != fields.end();
}

}  // namespace wavebench
