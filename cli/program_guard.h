#pragma once

#include <string_view>

namespace wavebench {

// A parent that finds one of these in a child's errors knows that no case was at fault.
inline constexpr const char* no_threads_message =
    "the program cannot start its threads: use fewer (--threads, OMP_NUM_THREADS), lower OMP_STACKSIZE, or "
    "raise ulimit -v or -u";
inline constexpr const char* out_of_memory_message =
    "out of memory: use a shorter signal, or fewer or smaller masks";
inline constexpr const char* file_size_message =
    "a file is too large for the file size limit: raise ulimit -f";

/// While one lives, signals and calls of exit() from libraries give our messages and exit statuses.
///
/// - A write to a closed pipe, or to a log at the file size limit, fails like any other write.
/// - If OpenMP calls exit() for want of threads, or a library meets the file size limit, the program says so
///   and ends with exit_bad_input, even if that happens in a forked child.
/// - Any other exit(), such as an engine's, keeps its status, except that 0 becomes exit_failed.
/// - No exit() leaves an unfinished file.
///
/// Guards may be nested; the outermost names the program.
class ProgramGuard {
 public:
  explicit ProgramGuard(std::string_view program);
  ProgramGuard(const ProgramGuard&) = delete;
  ProgramGuard& operator=(const ProgramGuard&) = delete;
  ~ProgramGuard();
};

}  // namespace wavebench
