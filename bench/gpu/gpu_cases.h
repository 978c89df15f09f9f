// Which cases bench_gpu has, in what order, and the context of their results.
#pragma once

#include <vector>

#include "bench/cpu/conv_cases.h"
#include "bench/harness/case.h"
#include "core/engine.h"
#include "flags/gpu_flags.h"
#include "results/result_file.h"

namespace wavebench::gpu {

/// Every case of every GPU engine in this program, to run on that device. Listing them does not open it.
/// Throws InputError for a setting that no engine has, or a value that one does not allow.
/// With `profile`, the cases are for --profile, which reports no time.
std::vector<Case> gpu_cases(const Shapes& shapes, const EngineOptions& options, const Tuning& tuning = {},
                            bool profile = false);

/// The case for the host layer: it runs and is checked, and if it passes it is skipped, so that no file ever
/// holds the CPU's time under a GPU's name.
Case without_time(Case item);

/// Adds the GPU that the options choose, if there is one, and what ptxas reported of this build's kernels.
void describe_gpu(Context& context, const EngineOptions& options);

}  // namespace wavebench::gpu
