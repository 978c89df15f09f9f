#pragma once

#include "mpi/communicator.h"

namespace wavebench::mpi {

enum class MutexKind {
  classic,  ///< Adds 1 to a tree counter; unless that was 0, takes it back, waits and tries again. Not fair.
  mcs       ///< After Mellor-Crummey and Scott: first come, first served, and each waits on its own memory.
};

/// Excludes the other ranks of a communicator. It works with std::lock_guard. Making and destroying it are
/// collective.
class Mutex {
 public:
  explicit Mutex(const Communicator& ranks, MutexKind kind = MutexKind::mcs);
  Mutex(const Mutex&) = delete;
  Mutex& operator=(const Mutex&) = delete;
  /// Releases the lock if this rank holds it.
  ~Mutex();

  /// Throws Error if this rank holds it already.
  void lock();
  /// Throws Error unless this rank holds it.
  void unlock();

 private:
  int rank_;
  std::unique_ptr<detail::Lock> lock_;
  bool held_ = false;
};

}  // namespace wavebench::mpi
