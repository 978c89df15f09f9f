// Which benchmark binaries `wavebench run` launches, and with what arguments.
#pragma once

#include <vector>

#include "flags/shape_flags.h"
#include "launch/benchmark_binary.h"
#include "launch/launcher_flags.h"
#include "launch/run_options.h"

namespace wavebench {

/// If the MPI cases are wanted and cannot run here, `results` gets a skip with the reason. If they can, its
/// context gets the launcher's command.
std::vector<BenchmarkBinary> binaries_to_run(const RunOptions& options, const ShapeFlags& shapes,
                                             const LauncherFlags& launcher, ResultFile& results);

}  // namespace wavebench
