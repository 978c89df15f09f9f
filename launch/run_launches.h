// The order in which `wavebench run` launches its cases.
#pragma once

#include <string>
#include <vector>

#include "flags/command_line.h"
#include "launch/benchmark_binary.h"

namespace wavebench {

/// Cases that one process runs.
struct Batch {
  const BenchmarkBinary* binary;
  std::vector<std::string> names;
};

/// Runs the launches that `results` lacks, and adds them. Each goes through every case, so that a slow period
/// of the machine touches all of them alike. If it throws Stopped, `results` has all that had finished.
void launch_all(const CommandLine& line, const std::vector<Batch>& batches, int launches,
                ResultFile& results);

}  // namespace wavebench
