// Finds how many iterations of a measurement fill the minimum time, and times them.
#pragma once

#include <cstdint>

#include "bench/harness/case.h"

namespace wavebench {

/// The totals of some iterations, the last of which was armed.
struct Round {
  std::int64_t iterations = 0;
  double seconds = 0;
  double cpu_seconds = 0;
  double overhead_seconds = 0;
};

Round time_round(Measurement& measurement, std::int64_t iterations);

/// Times rounds of growing length, from that of the one `before`, and returns the first that is long enough.
Round time_long_round(Measurement& measurement, Round before, double min_seconds);

}  // namespace wavebench
