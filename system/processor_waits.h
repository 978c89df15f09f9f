#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace wavebench {

/// The time for which this process's threads were ready to run while something else had their processors.
/// Linux counts it for each thread. Where it does not, the time is 0.
class ProcessorWaits {
 public:
  /// Summed over the threads.
  double seconds_since_last_asked();

 private:
  std::map<std::string, std::int64_t> nanoseconds_;  ///< By the thread's id.
};

}  // namespace wavebench
