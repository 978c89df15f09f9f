// Communicator::agree and on_root, for code that also runs in a single process. There an exception has no
// other rank to reach, so it keeps its type and its message.
#pragma once

#include "mpi/communicator.h"

namespace wavebench {

inline void on_each_rank(const mpi::Communicator& ranks, const std::function<void()>& step) {
  if (ranks.size() == 1) return step();
  ranks.agree(step);
}

inline void on_first_rank(const mpi::Communicator& ranks, const std::function<void()>& step) {
  if (ranks.size() == 1) return step();
  ranks.on_root(step);
}

}  // namespace wavebench
