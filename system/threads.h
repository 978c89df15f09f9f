// The threads that benchmarks run on, and the memory that each of them touches.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/engine.h"

namespace wavebench {

/// Starts this program again with OMP_PROC_BIND=spread, unless the user has chosen a binding. OpenMP reads
/// its settings before main(), and only its own binding also covers the threads that it creates later.
/// It binds within the affinity mask. Returns if there is nothing to do or the restart fails.
void restart_with_pinned_threads(char** argv);

/// What that restart would add to the environment, as NAME=value. A parent that adds it saves the second
/// start.
std::vector<std::string> pinning_settings();

/// `requested`, or for 0 all that OpenMP offers.
int thread_count(int requested);

/// OpenMP's binding policy: "spread", "close", "primary", "true" or "none".
std::string thread_binding();

/// The processors that this process may run on.
int usable_cpus();

/// An engine makes a smaller output on one thread, and its call must not start with it in another's cache.
inline constexpr std::size_t least_shared_output_bytes = std::size_t{1} << 20;

/// Cuts 0..size-1 into one contiguous slice for each thread, at multiples of `granule`, and has thread i
/// call `work` on slice i. `work` must not throw.
void for_each_slice(std::int64_t size, std::int64_t granule, int threads,
                    const std::function<void(SampleRange)>& work);

}  // namespace wavebench
