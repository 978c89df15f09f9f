// What `wavebench validate --out` writes. results/validation.schema.json is the formal definition.
#pragma once

#include <span>
#include <string>

#include "validate/accuracy_rule.h"
#include "validate/platform_result.h"

namespace wavebench {

/// The `wavebench_validation` that this build writes.
inline constexpr int validation_schema = 1;

/// Strict JSON: an error ratio that is not finite is null.
std::string validation_json(std::span<const ConformanceResult> results, const ConformanceOptions& options,
                            const PlatformResult* platform = nullptr);

/// The verdict on another program's output.
struct AgainstReport {
  std::string result_file;
  std::string input_file;
  Precision precision = Precision::f64;
  CheckResult check;
  int threads = 0;
  std::string command;    ///< Repeats the check.
  double tolerance = 1;   ///< The factor on the rule's limits.
  std::string warning{};  ///< That a pass proves little, and what to do. Otherwise empty.
};

/// The output appears as an engine with one case, and again in detail under `against`.
std::string validation_json(const AgainstReport& report);

}  // namespace wavebench
