// A forked process and its output: what run_process and run_forked are made of.
#pragma once

#include <sys/types.h>

#include <csignal>
#include <functional>
#include <optional>
#include <string>

#include "system/child_process.h"
#include "system/descriptor.h"

namespace wavebench {

/// Throws Stopped if a signal waits in DeferredSignals.
void stop_if_interrupted();

/// The process does not outlive this object. Nor does its process group, if it leads one.
class Child {
 public:
  /// Is given the output so far, and may remove what it has read.
  using Progressed = std::function<bool(std::string& output)>;

  /// The child calls `body` with its ends of two pipes, and exits with what that returns.
  Child(const std::string& name, const std::function<int(int output, int errors)>& body);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// Waits for its end, or until it has been waited for `timeout_seconds` without `progressed` returning
  /// true.
  ProcessOutcome watch(double timeout_seconds, const Progressed& progressed);
  /// The same, but returns true as soon as `descriptor` can be read.
  bool wait_for_input(int descriptor, double timeout_seconds, const Progressed& progressed = {});

  /// Stops every thread of the process and of its group, even those that spin while they are idle.
  void pause() const;
  void resume() const { send_signal(SIGCONT); }

 private:
  /// One of the child's output streams.
  struct Capture {
    Capture();
    void take();

    Descriptor own_end;
    Descriptor child_end;
    std::string text;
  };

  void send_signal(int signal) const;
  std::optional<siginfo_t> ending() const;

  Capture output_;
  Capture errors_;
  pid_t id_;
  std::optional<siginfo_t> end_;
  double seconds_without_progress_ = 0;
};

}  // namespace wavebench
