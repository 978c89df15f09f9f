#pragma once

#include <string_view>

namespace wavebench {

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
