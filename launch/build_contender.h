// A folder of benchmark binaries, as one side of `wavebench compare --ab`.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compare/paired_trial.h"
#include "launch/benchmark_binary.h"
#include "launch/launcher_flags.h"
#include "results/case_filter.h"

namespace wavebench {

struct BuildSettings {
  std::vector<std::string> binaries{};   ///< File names. If there are none, every benchmark binary counts.
  std::vector<std::string> arguments{};  ///< For wavebench's own binaries only.
  double min_seconds = 0;
  double timeout_seconds = 0;
  /// For bench_mpi, which a folder brings in only if these were given or it is named.
  const LauncherFlags* launcher = nullptr;
  std::vector<std::string> mpi_arguments{};
};

/// The benchmark binaries in a folder, or the one that `path` names. Throws InputError if there are none.
std::vector<BenchmarkBinary> find_binaries(const std::filesystem::path& path, const BuildSettings& settings);

/// Their cases that match. If `prefixed`, a plain binary's name comes before its cases' names, since
/// two programs can use one name for different things.
Contender contender_of(const std::vector<BenchmarkBinary>& binaries, const CaseFilter& filter, bool prefixed);

}  // namespace wavebench
