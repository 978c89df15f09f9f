#pragma once

#include <cstdint>
#include <vector>

#include "system/descriptor.h"

namespace wavebench {

/// Measures how long this process's threads were ready to run while something else had their processors.
/// Linux counts that for each thread. Where it does not, the time is 0.
class ProcessorWaits {
 public:
  /// Starts from 0, with the threads that there are now.
  void restart();
  /// Summed over those threads.
  double seconds() const;

 private:
  struct Thread {
    Descriptor statistics;
    std::int64_t nanoseconds_before = 0;
  };

  std::vector<Thread> threads_;
  std::uintmax_t links_ = 0;  ///< Of the folder that lists the threads.
};

}  // namespace wavebench
