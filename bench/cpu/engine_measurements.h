#pragma once

#include <memory>

#include "bench/convolution/workloads.h"
#include "bench/harness/case.h"
#include "core/registry.h"

namespace wavebench {

/// Times a planned engine's run over the whole signal.
std::unique_ptr<Measurement> measure_run(const EngineInfo& engine, const Plan& plan,
                                         const OwnSignal& signal = {});

/// Times planning. Each plan has new masks, and is checked by running it.
std::unique_ptr<Measurement> measure_plan(const EngineInfo& engine, const Plan& plan,
                                          const OwnSignal& signal = {});

}  // namespace wavebench
