// The steps of `wavebench run`: choosing the binaries, grouping their cases, resuming and launching.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "flags/shape_flags.h"
#include "flags/suite.h"
#include "launch/benchmark_binary.h"
#include "launch/launcher_flags.h"
#include "results/case_filter.h"

namespace wavebench {

struct SuiteDefaults {
  int launches;
  double min_seconds;
  double timeout_seconds;
};

// Launches differ more than rounds within one do, so time goes to more launches rather than longer ones. A
// timeout leaves room for the suite's slowest case on a machine several times slower than usual.
inline constexpr SuiteDefaults quick_defaults{3, 0.05, 120};
inline constexpr SuiteDefaults full_defaults{10, 0.2, 1800};

/// Someone who names cases but no suite means those cases, whichever suite has them.
inline Suite suite_to_run(std::optional<Suite> named, const std::string& filter) {
  return named.value_or(filter.empty() ? Suite::quick : Suite::full);
}

struct RunOptions {
  std::optional<Suite> suite;
  std::string filter;
  std::string out;
  std::optional<int> launches;
  std::optional<double> min_seconds;
  std::optional<double> timeout_seconds;
  std::vector<std::string> binaries;
  bool list = false;
  bool resume = false;
  std::vector<std::string> gpu_arguments;  ///< From GpuFlags.
  Context context;                         ///< The user's own fields.

  Suite cases() const { return suite_to_run(suite, filter); }
  SuiteDefaults effort() const { return suite == Suite::full ? full_defaults : quick_defaults; }
};

/// Throws InputError for a --timeout or a --min-time that cannot be met. `compare --ab` has them too.
void check_times(double timeout_seconds, double min_seconds);

/// Which binaries to launch, and with what arguments. If the MPI cases are wanted and cannot run here,
/// `results` gets a skip with the reason. If they can, its context gets the launcher's command.
std::vector<BenchmarkBinary> binaries_to_run(const RunOptions& options, const ShapeFlags& shapes,
                                             const LauncherFlags& launcher, ResultFile& results);

/// Cases that one process runs.
struct Batch {
  const BenchmarkBinary* binary;
  std::vector<std::string> names;  ///< As the result file has them.
  std::string prefix{};            ///< The start of each name that the binary itself does not know.
};

/// A case that two of our binaries have runs in one of them. A plain program's is its own, and is then named
/// PROGRAM/CASE. A binary that cannot list its cases goes into `results`.
std::vector<Batch> plan_batches(const std::vector<BenchmarkBinary>& binaries, const CaseFilter& filter,
                                ResultFile& results);

/// Context fields for a partial file, which must be the same for --resume to add launches to it: the cases,
/// the settings, the build and the machine that `here` describes.
Context run_identity(const std::vector<Batch>& batches, int launches, const Context& here);

/// The results in a partial file, without the fields that mark it. Throws InputError, saying what differs,
/// unless it has that identity.
ResultFile read_to_resume(const std::string& path, const Context& identity);

/// Runs the launches that `results` lacks, and adds them. Each goes through every case, so that a slow period
/// of the machine touches all of them alike. If it throws Stopped, `results` has all that had finished.
void launch_all(const CommandLine& line, const std::vector<Batch>& batches, int launches,
                ResultFile& results);

}  // namespace wavebench
