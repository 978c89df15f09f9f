// The launch that this thread is running, for the calls that its kernel makes.
#pragma once

#include <atomic>

#include "gpu/host/access_checker.h"

namespace wavebench::gpu::host {

/// The one launch that runs at a time. Every access of a kernel asks for it, and thread_local would either
/// cost a call or keep the library from being loaded by dlopen.
class RunningChecker {
 public:
  explicit RunningChecker(AccessChecker& checker) {
    checker_ = &checker;
    thread_ = __builtin_thread_pointer();
  }
  RunningChecker(const RunningChecker&) = delete;
  RunningChecker& operator=(const RunningChecker&) = delete;
  ~RunningChecker() { thread_ = nullptr; }

  /// Null unless the calling thread is running the launch.
  static AccessChecker* get() {
    return thread_.load(std::memory_order_relaxed) == __builtin_thread_pointer() ? checker_ : nullptr;
  }

 private:
  [[gnu::visibility("hidden")]] static inline std::atomic<void*> thread_;
  [[gnu::visibility("hidden")]] static inline AccessChecker* checker_;
};

/// Ends the launch with the fault that the checker has found. Like the next, it leaves the thread by
/// longjmp, since instrumented code cannot pass exceptions, so no caller may hold an object with a
/// destructor.
[[noreturn]] void fail_access();
[[noreturn]] void fail_alignment(std::size_t alignment, const void* site);

}  // namespace wavebench::gpu::host
