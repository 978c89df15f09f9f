// How bench_mpi is launched.
#pragma once

#include "launch/benchmark_binary.h"
#include "launch/launcher_flags.h"

namespace wavebench {

/// Prepares the binary to list its cases for that many ranks. It starts no launcher.
void list_with_mpi(BenchmarkBinary& binary, const LauncherFlags& launcher);

/// Puts the binary behind the launcher, and throws InputError if that forms no job for a binary of this
/// build. `results` is the file that the command writes, if any: its folder is the likeliest to be one that
/// other nodes see too.
void launch_with_mpi(BenchmarkBinary& binary, const LauncherFlags& launcher, const std::string& results);

/// The same check for a binary of another build, which may have another MPI library, and so is itself tried
/// behind its launcher, if it has one.
void check_launcher(const BenchmarkBinary& binary);

}  // namespace wavebench
