#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "gpu/host/host_runtime.h"
#include "gpu/host/module.h"

namespace wavebench::gpu::host {

/// Runs a launch, one block at a time, each thread on a fiber. Throws Error at the first fault. Returns where
/// a thread first met a value that nobody had set, or nothing.
std::string run_grid(const Launch& launch, const std::string& name, std::span<const std::byte> arguments,
                     Order order, std::uint64_t seed);

}  // namespace wavebench::gpu::host
