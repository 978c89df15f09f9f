#pragma once

#include <optional>
#include <string>

#include "results/device_shares.h"

namespace wavebench {

/// The least time that a case could take, by the slower of writing its output and doing its arithmetic.
struct CpuRoofline {
  /// Unset if the engine does not say how many operations it does, or the run has no limit/fma.
  std::optional<double> arithmetic_seconds{};
  bool is_arithmetic_bound = false;
  double ratio = 0;  ///< The case's time over that least time.
};

/// Unset unless the case has a floor in the same run. Not for a case of a GPU engine.
std::optional<CpuRoofline> cpu_roofline(const CaseSummary& item, const FindCase& find);

}  // namespace wavebench
