// A folder of benchmark binaries, as one side of `wavebench compare --ab`.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compare/paired_trial.h"
#include "flags/suite.h"
#include "launch/benchmark_binary.h"
#include "launch/launcher_flags.h"
#include "results/case_filter.h"

namespace wavebench {

struct BuildSettings {
  std::vector<std::string> binaries{};  ///< File names. If there are none, every benchmark binary counts.
  std::vector<std::string> shapes{};    ///< Arguments for wavebench's own convolution binaries only.
  Suite suite = Suite::quick;
  // The two launches of a pair meet more nearly the same machine the shorter they are, and there are more.
  double min_seconds = 0.01;
  double timeout_seconds = 1800;
  std::vector<std::string> gpu_arguments{};  ///< From GpuFlags.
  bool wants_mpi = false;
};

/// The benchmark binaries in a folder, or the one that `path` names. Throws InputError if there are none.
/// A folder brings in bench_mpi only if MPI is wanted or it is named.
std::vector<BenchmarkBinary> find_binaries(const std::filesystem::path& path, const BuildSettings& settings,
                                           const LauncherFlags& launcher);

/// Their cases that match. If `prefixed`, a plain binary's name comes before its cases' names, since
/// two programs can use one name for different things.
Contender contender_of(const std::vector<BenchmarkBinary>& binaries, const CaseFilter& filter, bool prefixed);

}  // namespace wavebench
