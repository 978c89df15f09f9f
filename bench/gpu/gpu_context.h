#pragma once

#include "core/engine.h"
#include "results/result_file.h"

namespace wavebench::gpu {

/// Adds the GPU that the options choose, if there is one, and what ptxas reported of this build's kernels.
void describe_gpu(Context& context, const EngineOptions& options);

}  // namespace wavebench::gpu
