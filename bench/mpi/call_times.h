// The distribution of the times of single calls, in memory that does not grow with their number.
#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "mpi/communicator.h"
#include "results/result_file.h"

namespace wavebench {

/// A call takes as long as its slowest rank. So all of `ranks` must make the same calls of this class.
class CallTimes {
 public:
  explicit CallTimes(mpi::Communicator ranks) : ranks_(std::move(ranks)) {}

  /// A rank that does not time the call gives 0. Now and then the ranks compare their times.
  void add(double seconds);
  void clear();

  /// The least time that this share of the calls did not exceed, at most 0.4% too low. The longest is exact.
  double quantile(double share);
  /// `call_median_seconds`, `call_p99_seconds` and `call_max_seconds`.
  Counters counters();

 private:
  void fold();

  mpi::Communicator ranks_;
  std::vector<double> pending_;
  std::map<double, std::int64_t> counts_;  ///< By rounded time.
  std::int64_t calls_ = 0;                 ///< In counts_.
  double longest_ = 0;
};

}  // namespace wavebench
