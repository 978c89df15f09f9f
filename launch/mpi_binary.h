// How bench_mpi is launched.
#pragma once

#include "launch/benchmark_binary.h"
#include "launch/launcher_flags.h"

namespace wavebench {

/// Whether it is the bench_mpi beside this program, and so has the same MPI library and flags.
bool is_of_this_build(const BenchmarkBinary& binary);

/// Prepares the binary to list its cases for that many ranks. It starts no launcher.
void list_with_mpi(BenchmarkBinary& binary, const LauncherFlags& launcher);

/// Puts the binary behind the launcher, and throws InputError if that forms no job for it. `results` is the
/// file that the command writes, if any: its folder is the likeliest to be one that other nodes see too.
void launch_with_mpi(BenchmarkBinary& binary, const LauncherFlags& launcher, const std::string& results);

}  // namespace wavebench
