// nvcc's half of gpu/cuda_engine.h. A user's program has its own copy of the CUDA runtime, and only that copy
// knows the user's kernels, so these calls cannot be made in the library.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <climits>
#include <string>

#include "gpu/cuda/calls.h"
#include "gpu/device_engine.h"
#include "gpu/symbol_name.h"

namespace wavebench::gpu {

inline constexpr Device device_of_this_build = Device::gpu;

namespace cuda {

inline std::string name_of_kernel([[maybe_unused]] const void* kernel) {
#if CUDART_VERSION >= 12030
  if (const char* symbol = nullptr; cudaFuncGetName(&symbol, kernel) == cudaSuccess)
    return plain_name(symbol);
  cudaGetLastError();
#endif
  return "kernel";
}

inline void check_kernel_call(cudaError_t status, const void* kernel) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  check(status, "launching " + name_of_kernel(kernel));
}

/// Allows the kernel that much dynamic shared memory, and returns what the driver loaded.
inline KernelUse prepare_kernel(const void* kernel, std::size_t shared_bytes) {
  cudaFuncAttributes found{};
  check_kernel_call(cudaFuncGetAttributes(&found, kernel), kernel);
  if (shared_bytes > static_cast<std::size_t>(found.maxDynamicSharedSizeBytes)) {
    int device = 0;
    int most = 0;
    check_kernel_call(cudaGetDevice(&device), kernel);
    check_kernel_call(cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, device), kernel);
    most -= static_cast<int>(found.sharedSizeBytes);
    require_shared_memory(name_of_kernel(kernel), shared_bytes, static_cast<std::size_t>(most));
    check_kernel_call(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most),
                      kernel);
  }
  KernelUse use = use_of(name_of_kernel(kernel), found);
  use.dynamic_shared_bytes = static_cast<int>(shared_bytes);
  return use;
}

}  // namespace cuda

template <class... Parameters>
void launch_kernel(void (*kernel)(Parameters...), dim3 grid, dim3 block, std::size_t shared_bytes,
                   cudaStream_t stream, Parameters&... arguments) {
  const auto* entry = reinterpret_cast<const void*>(kernel);
  const Computing* computing = Computing::current();
  const auto noted_bytes = static_cast<int>(std::min<std::size_t>(shared_bytes, INT_MAX));
  if (computing == nullptr || !computing->stream.has_noted(entry, noted_bytes)) {
    const KernelUse use = cuda::prepare_kernel(entry, shared_bytes);
    if (computing != nullptr) computing->stream.note_kernel(entry, use);
  }
  void* pointers[] = {&arguments..., nullptr};
  cuda::check_kernel_call(cudaLaunchKernel(entry, grid, block, pointers, shared_bytes, stream), entry);
}

}  // namespace wavebench::gpu
