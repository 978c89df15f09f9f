// Runs the conformance suite in child processes, so that one engine cannot take the others with it.
#pragma once

#include "validate/conformance.h"

namespace wavebench {

/// As run_conformance, in a child process, so that an engine which crashes, exits or spends `timeout_seconds`
/// on a case fails that case, and the other results are kept. It forks: call it before this process has
/// started a thread or MPI, or used a GPU.
std::vector<ConformanceResult> run_isolated_conformance(std::span<const EngineInfo> engines,
                                                        const ConformanceOptions& options,
                                                        double timeout_seconds);

}  // namespace wavebench
