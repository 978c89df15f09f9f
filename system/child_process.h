#pragma once

#include <functional>
#include <string>
#include <vector>

namespace wavebench {

struct ProcessOutcome {
  int exit_status = -1;  ///< -1 unless the process exited by itself.
  int signal = 0;        ///< The signal that ended it, if any.
  bool timed_out = false;
  std::string output;  ///< The end of its standard output.
  std::string errors;  ///< The end of its standard error.

  /// The line of `errors` that best says what went wrong, or "".
  std::string error_line() const;
  /// Such as "crashed with signal 11 (Segmentation fault)".
  std::string what_happened(double timeout_seconds) const;
};

/// Runs `command`, with no shell, and waits for it. It and its descendants are killed when `timeout_seconds`
/// pass without `progressed` returning true, and it is told to end if this process dies. A command that
/// cannot be started exits with status 127. Each NAME=value of `settings` is added to its environment.
///
/// Throws Stopped, once the command has ended, if a signal waits in DeferredSignals or if the machine could
/// not give the command a process, threads, memory or a file of the size that it needs.
ProcessOutcome run_process(const std::vector<std::string>& command, double timeout_seconds,
                           const std::function<bool()>& progressed = {},
                           const std::vector<std::string>& settings = {});

}  // namespace wavebench
