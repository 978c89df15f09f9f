// What a result file says of kernels: of those that a case ran, and of those in the build.
#pragma once

#include <optional>
#include <span>

#include "bench/harness/case.h"
#include "gpu/cuda/cuda_build.h"

namespace wavebench::gpu {

/// Adds a label `kernel/NAME` for each kernel, and counters for the most that any of them uses.
void add_kernels(Findings& findings, std::span<const KernelUse> kernels);

/// Adds what ptxas reported of the machine code for `loaded_architecture`, or without a GPU of the newest. If
/// the driver has compiled PTX instead, `ptxas_arch` is "none", since no report describes that code.
void add_ptxas_reports(Context& context, std::span<const cuda::KernelResources> reports,
                       std::optional<int> loaded_architecture);

}  // namespace wavebench::gpu
