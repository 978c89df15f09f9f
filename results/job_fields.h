// The context fields that describe an MPI job. docs/mpi.md has their forms.
#pragma once

#include <string_view>

#include "results/result_file.h"

namespace wavebench {

/// Followed by a variable's name.
inline constexpr std::string_view tuning_prefix = "mpi_tuning/";

/// Whether the field changes with the number of ranks.
inline bool is_placement_field(std::string_view key) {
  return key == "mpi_hosts" || key == "mpi_mapping" || key == "mpi_binding";
}

/// If so, a tuning variable without a field was not set. Otherwise nothing is known of it.
inline bool records_job(const Context& context) { return context.contains("mpi_hosts"); }

inline Context tuning_fields(Context context) {
  std::erase_if(context, [](const auto& field) { return !field.first.starts_with(tuning_prefix); });
  return context;
}

}  // namespace wavebench
