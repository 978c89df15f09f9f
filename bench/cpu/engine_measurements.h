#pragma once

#include <functional>
#include <memory>

#include "bench/convolution/workloads.h"
#include "bench/harness/case.h"
#include "core/registry.h"

namespace wavebench {

/// Gives that many bytes, aligned to a cache line.
using OutputAllocator = std::function<std::shared_ptr<void>(std::int64_t bytes)>;

/// Times a planned engine's run over the whole of each signal. Without an allocator, the output is ordinary
/// memory.
std::unique_ptr<Measurement> measure_run(const EngineInfo& engine, const BatchPlan& batch,
                                         const OwnSignal& signal = {}, const OutputAllocator& allocate = {});

/// Times planning. Each plan has new masks, and is checked by running it.
std::unique_ptr<Measurement> measure_plan(const EngineInfo& engine, const Plan& plan,
                                          const OwnSignal& signal = {});

}  // namespace wavebench
