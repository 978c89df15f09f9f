// What a report needs of the file that `wavebench validate --out` writes: results/validation.schema.json.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "results/result_file.h"

namespace wavebench::page {

/// The checks of the MPI library are listed as an engine of this name.
inline constexpr const char* mpi_entry = "mpi";

struct ValidatedEngine {
  std::string name;
  bool on_host = false;
  std::size_t passed = 0;
  std::optional<double> error_ratio{};
  std::vector<UntimedCase> failed{};
  std::vector<UntimedCase> skipped{};
  std::string verdict{};      ///< The file's own.
  double tolerance = 1;       ///< The factor on the rule's limits, from --against.
  std::string warning{};      ///< That its pass proves little, from --against.
  std::size_t delegated = 0;  ///< The passed cases whose work was all another engine's.

  /// Whether it passed some cases, but its own code was not tried on most.
  bool is_incomplete() const { return verdict == "incomplete" || (verdict == "skipped" && passed > 0); }
};

struct Validation {
  bool has_failed = false;  ///< The file's own verdict, which platform findings can fail too.
  std::vector<ValidatedEngine> engines{};
  std::vector<UntimedCase> findings{};
};

/// Nothing if `text` is some other kind of file. Throws InputError, naming `source`, if it is a damaged one.
std::optional<Validation> parse_validation_file(std::string_view text, std::string_view source);

}  // namespace wavebench::page
