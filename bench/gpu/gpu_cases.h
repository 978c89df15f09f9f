// Which cases bench_gpu has, and in what order.
#pragma once

#include <vector>

#include "bench/harness/case.h"
#include "core/engine.h"
#include "flags/shape_flags.h"

namespace wavebench::gpu {

/// Every case, to run on that device. Listing them does not open it.
std::vector<Case> gpu_cases(const ShapeFlags& shapes, const EngineOptions& options);

/// The case for the host layer: it runs and is checked, and if it passes it is skipped, so that no file ever
/// holds the CPU's time under a GPU's name.
Case without_time(Case item);

}  // namespace wavebench::gpu
