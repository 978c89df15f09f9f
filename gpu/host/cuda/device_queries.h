// What the CUDA runtime says of the device and of kernels, on the host layer.
#pragma once

#include <cstddef>

#include "gpu/host/cuda/cuda_runtime_api.h"

// NOLINTBEGIN(readability-identifier-naming): CUDA chose these names.
enum cudaFuncAttribute {
  cudaFuncAttributeMaxDynamicSharedMemorySize,
  cudaFuncAttributePreferredSharedMemoryCarveout
};
enum cudaFuncCache {
  cudaFuncCachePreferNone,
  cudaFuncCachePreferShared,
  cudaFuncCachePreferL1,
  cudaFuncCachePreferEqual
};
enum cudaDeviceAttr {
  cudaDevAttrMaxThreadsPerBlock,
  cudaDevAttrMaxThreadsPerMultiProcessor,
  cudaDevAttrWarpSize,
  cudaDevAttrMultiProcessorCount,
  cudaDevAttrMaxSharedMemoryPerBlock,
  cudaDevAttrMaxSharedMemoryPerBlockOptin
};

enum cudaSharedCarveout {
  cudaSharedmemCarveoutDefault = -1,
  cudaSharedmemCarveoutMaxL1 = 0,
  cudaSharedmemCarveoutMaxShared = 100
};

struct cudaDeviceProp {
  char name[256] = "host layer";
  int major = 8, minor = 6;  // Whose limits these are.
  int warpSize = wavebench::gpu::warp_threads;
  int maxThreadsPerBlock = wavebench::gpu::max_block_threads;
  int maxThreadsPerMultiProcessor = 1536;
  int maxThreadsDim[3] = {1024, 1024, 64};
  int maxGridSize[3] = {0x7fffffff, 65535, 65535};
  int regsPerBlock = 64 << 10;
  int l2CacheSize = 4 << 20;
  int multiProcessorCount = 0;
  std::size_t sharedMemPerBlock = 48 << 10;
  std::size_t sharedMemPerBlockOptin = 0;
  std::size_t sharedMemPerMultiprocessor = 100 << 10;
  std::size_t totalConstMem = 64 << 10;
  std::size_t totalGlobalMem = 0;
};

struct cudaFuncAttributes {
  int maxThreadsPerBlock = wavebench::gpu::max_block_threads;
  int maxDynamicSharedSizeBytes = 48 << 10;
  int numRegs = 32;
  std::size_t sharedSizeBytes = 0, constSizeBytes = 0, localSizeBytes = 0;
};
// NOLINTEND(readability-identifier-naming)

inline cudaError_t cudaGetDevice(int* device) {
  *device = 0;
  return cudaSuccess;
}

inline cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int /*device*/) {
  const wavebench::gpu::DeviceProperties own = wavebench::gpu::host::current_properties();
  *properties = {.multiProcessorCount = own.multiprocessors,
                 .sharedMemPerBlockOptin = static_cast<std::size_t>(own.max_shared_bytes),
                 .totalGlobalMem = static_cast<std::size_t>(own.memory_bytes)};
  return cudaSuccess;
}

inline cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  cudaDeviceProp own;
  cudaGetDeviceProperties(&own, device);
  const int values[] = {own.maxThreadsPerBlock,
                        own.maxThreadsPerMultiProcessor,
                        own.warpSize,
                        own.multiProcessorCount,
                        static_cast<int>(own.sharedMemPerBlock),
                        static_cast<int>(own.sharedMemPerBlockOptin)};
  *value = values[attribute];
  return cudaSuccess;
}

// launch() asks for large shared memory itself, and there is no cache to configure.
template <class Kernel>
cudaError_t cudaFuncSetAttribute(Kernel* /*kernel*/, cudaFuncAttribute /*attribute*/, int /*value*/) {
  return cudaSuccess;
}
template <class Kernel>
cudaError_t cudaFuncSetCacheConfig(Kernel* /*kernel*/, cudaFuncCache /*preference*/) {
  return cudaSuccess;
}

// Only nvcc knows what a kernel needs, so these answer as for a small one.
template <class Kernel>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, Kernel* /*kernel*/) {
  *attributes = {};
  return cudaSuccess;
}
template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel* /*kernel*/, int threads,
                                                          std::size_t /*shared_bytes*/) {
  *blocks = cudaDeviceProp{}.maxThreadsPerMultiProcessor / threads;
  return cudaSuccess;
}
template <class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int* blocks, int* threads, Kernel* kernel,
                                               std::size_t shared_bytes = 0, int most_threads = 0) {
  *threads = most_threads > 0 && most_threads < 256 ? most_threads : 256;
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, *threads, shared_bytes);
}
