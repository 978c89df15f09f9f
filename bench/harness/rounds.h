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

  Round& operator+=(const Round& more);
};

/// Times iterations that are not armed, and so cannot end a round.
Round time_part_of_round(Measurement& measurement, std::int64_t iterations);

/// Adds one armed iteration to those so far. Throws Error if the clock gave no time for them.
Round end_round(Measurement& measurement, Round so_far);

Round time_round(Measurement& measurement, std::int64_t iterations);

/// Times rounds of growing length, from that of the one `before`, and returns the first that is long enough.
Round time_long_round(Measurement& measurement, Round before, double min_seconds);

}  // namespace wavebench
