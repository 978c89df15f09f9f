// Runs the real wavebench binary, as a user would.
#pragma once

#include <gtest/gtest.h>
#include <sys/types.h>

#include <string>
#include <vector>

#include "tests/system/scratch_folder.h"

namespace wavebench {

using Arguments = std::vector<std::string>;

struct Outcome {
  int status = 0;  ///< The exit status, or 128 plus the signal, as a shell gives it.
  std::string out;
  std::string err;
  long peak_kib = 0;
};

std::string wavebench_path();

/// A child whose output is kept. It is killed if the test ends first.
class Process {
 public:
  /// `command` starts with the program. `input` is its standard input.
  explicit Process(Arguments command, const std::string& input = "");
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  void send(int signal) const;
  Outcome wait();

 private:
  ScratchFolder streams_;
  pid_t id_ = 0;
};

Outcome run_wavebench(Arguments arguments, const std::string& input = "");

/// Exit status 2, nothing on standard output, and one line on standard error that holds `cause`.
testing::AssertionResult is_refusal(const Outcome& outcome, const std::string& cause);

}  // namespace wavebench
