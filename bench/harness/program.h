// What makes a list of cases a benchmark binary that `wavebench run` can launch.
#pragma once

#include <string>
#include <vector>

#include "bench/harness/case.h"
#include "flags/command_line.h"
#include "flags/suite.h"

namespace wavebench {

class BenchmarkProgram {
 public:
  BenchmarkProgram() = default;
  BenchmarkProgram(const BenchmarkProgram&) = delete;
  BenchmarkProgram& operator=(const BenchmarkProgram&) = delete;
  virtual ~BenchmarkProgram() = default;

  /// The first line of --help.
  virtual std::string description() const = 0;
  virtual void declare_flags(CommandLine& /*line*/) {}
  /// Every case, in the order to run them. Called once, after the flags are read. It must be quick, since
  /// each launch calls it. Cases outside `suite` may be included: Case::quick tells them apart.
  virtual std::vector<Case> cases(Suite suite) = 0;
  /// The files that its flags name, which no output may replace.
  virtual std::vector<std::string> input_files() const { return {}; }
  /// Adds to the context, or corrects it. Every process of a job is asked.
  virtual void describe(Context& /*context*/) {}
  /// False where a launcher places the processes: left to themselves, all would choose the same cores.
  virtual bool pins_threads() const { return true; }
  /// False in all but one process of a job. Those print nothing and write no file.
  virtual bool reports() const { return true; }
  /// False where several processes must take the cases in one order.
  virtual bool may_shuffle() const { return true; }
  /// Runs a step that may fail in only one process of a job, and makes it fail in all.
  virtual void together(const std::function<void()>& step) { step(); }
  /// Faults and limits of the platform, to be recorded beside the times. Every process of a job is asked.
  virtual std::vector<PlatformFinding> findings() { return {}; }
  /// True if the flag --profile was given: the one case chosen then runs once, and is checked but not timed.
  virtual bool profiles() const { return false; }
};

/// The whole of main(). Returns 0, or 1 if a case failed, or 2 for bad usage or if no case was chosen.
int benchmark_main(int argc, char** argv, BenchmarkProgram& program);

}  // namespace wavebench
