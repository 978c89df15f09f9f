// What the library and a user's CUDA files both make of the runtime's answers.
#pragma once

#include <cuda_runtime_api.h>

#include <string>
#include <string_view>
#include <utility>

#include "gpu/runtime.h"

namespace wavebench::gpu::cuda {

/// Throws for anything but success: Unavailable if the GPU lacks the memory, is taken, or has no code in this
/// build, and otherwise Error.
void check(cudaError_t status, std::string_view call);

inline KernelUse use_of(std::string name, const cudaFuncAttributes& found) {
  return {.name = std::move(name),
          .registers = found.numRegs,
          .static_shared_bytes = static_cast<int>(found.sharedSizeBytes),
          .local_bytes = static_cast<int>(found.localSizeBytes),
          .architecture = found.binaryVersion,
          .ptx_architecture = found.ptxVersion};
}

}  // namespace wavebench::gpu::cuda
