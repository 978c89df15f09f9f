// The CUDA runtime's calls for memory, copies, streams and events, on the host layer.
#pragma once

#include <cstddef>

#include "gpu/host/runtime_calls.h"

// NOLINTBEGIN(readability-identifier-naming): CUDA chose these names.
enum cudaError { cudaSuccess = 0, cudaErrorMemoryAllocation = 2, cudaErrorUnknown = 999 };
using cudaError_t = cudaError;
using cudaStream_t = CUstream_st*;
using cudaEvent_t = wavebench::gpu::Event*;

enum cudaMemcpyKind {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault
};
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

// Flags that change nothing here.
inline constexpr unsigned cudaStreamDefault = 0, cudaStreamNonBlocking = 1, cudaEventDefault = 0,
                          cudaEventDisableTiming = 2, cudaHostAllocDefault = 0, cudaMemAttachGlobal = 1;

struct cudaDeviceProp {
  char name[256] = "host layer";
  int major = 8, minor = 6;  // Whose limits these are.
  int warpSize = wavebench::gpu::warp_threads;
  int maxThreadsPerBlock = wavebench::gpu::max_block_threads;
  int maxThreadsPerMultiProcessor = 1536;
  int multiProcessorCount = 0;
  std::size_t sharedMemPerBlock = 48 << 10;
  std::size_t sharedMemPerBlockOptin = 0;
  std::size_t totalConstMem = 64 << 10;
  std::size_t totalGlobalMem = 0;
};
// NOLINTEND(readability-identifier-naming)

namespace wavebench::gpu::host {

inline cudaError_t status(bool succeeded) { return succeeded ? cudaSuccess : cudaErrorUnknown; }

template <class T>
cudaError_t allocate_as(T** memory, std::size_t bytes, Memory kind) {
  void* allocated = nullptr;
  const bool succeeded = allocate_memory(&allocated, bytes, kind);
  *memory = static_cast<T*>(allocated);
  return succeeded ? cudaSuccess : cudaErrorMemoryAllocation;
}

template <class T>
char* byte_of(const T& symbol, std::size_t offset) {
  return const_cast<char*>(reinterpret_cast<const char*>(&symbol)) + offset;
}

}  // namespace wavebench::gpu::host

// Launches throw, and a failed call fails the run, so there is never an error left to collect.
inline cudaError_t cudaGetLastError() { return cudaSuccess; }
inline cudaError_t cudaPeekAtLastError() { return cudaSuccess; }
inline const char* cudaGetErrorString(cudaError_t error) {
  return error == cudaSuccess ? "no error" : wavebench::gpu::host::last_failure();
}
inline const char* cudaGetErrorName(cudaError_t error) {
  return error == cudaSuccess        ? "cudaSuccess"
         : error == cudaErrorUnknown ? "cudaErrorUnknown"
                                     : "cudaErrorMemoryAllocation";
}

template <class T>
cudaError_t cudaMalloc(T** memory, std::size_t bytes) {
  return wavebench::gpu::host::allocate_as(memory, bytes, wavebench::gpu::Memory::device);
}
template <class T>
cudaError_t cudaMallocAsync(T** memory, std::size_t bytes, cudaStream_t /*stream*/) {
  return cudaMalloc(memory, bytes);
}
template <class T>
cudaError_t cudaMallocHost(T** memory, std::size_t bytes, unsigned /*flags*/ = 0) {
  return wavebench::gpu::host::allocate_as(memory, bytes, wavebench::gpu::Memory::pinned);
}
template <class T>
cudaError_t cudaHostAlloc(T** memory, std::size_t bytes, unsigned /*flags*/) {
  return cudaMallocHost(memory, bytes);
}
template <class T>
cudaError_t cudaMallocManaged(T** memory, std::size_t bytes, unsigned /*flags*/ = 0) {
  return cudaMallocHost(memory, bytes);
}
inline cudaError_t cudaFree(void* memory) {
  return wavebench::gpu::host::status(wavebench::gpu::host::free_memory(memory));
}
inline cudaError_t cudaFreeAsync(void* memory, cudaStream_t /*stream*/) { return cudaFree(memory); }
inline cudaError_t cudaFreeHost(void* memory) { return cudaFree(memory); }

inline cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                                   cudaStream_t stream = nullptr) {
  const bool within = kind == cudaMemcpyDeviceToDevice;
  return wavebench::gpu::host::status(wavebench::gpu::host::copy_memory(
      {to, from, bytes, within || kind == cudaMemcpyHostToDevice, within || kind == cudaMemcpyDeviceToHost},
      stream));
}
inline cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return cudaMemcpyAsync(to, from, bytes, kind);
}
inline cudaError_t cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                                     std::size_t row_bytes, std::size_t rows, cudaMemcpyKind kind,
                                     cudaStream_t stream = nullptr) {
  cudaError_t status = cudaSuccess;
  for (std::size_t row = 0; row < rows && status == cudaSuccess; ++row) {
    status = cudaMemcpyAsync(static_cast<char*>(to) + row * to_pitch,
                             static_cast<const char*>(from) + row * from_pitch, row_bytes, kind, stream);
  }
  return status;
}
inline cudaError_t cudaMemcpy2D(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                                std::size_t row_bytes, std::size_t rows, cudaMemcpyKind kind) {
  return cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, row_bytes, rows, kind);
}

inline cudaError_t cudaMemsetAsync(void* memory, int byte, std::size_t bytes, cudaStream_t stream = nullptr) {
  return wavebench::gpu::host::status(wavebench::gpu::host::fill_memory(memory, byte, bytes, stream));
}
inline cudaError_t cudaMemset(void* memory, int byte, std::size_t bytes) {
  return cudaMemsetAsync(memory, byte, bytes);
}
inline cudaError_t cudaMemset2DAsync(void* memory, std::size_t pitch, int byte, std::size_t row_bytes,
                                     std::size_t rows, cudaStream_t stream = nullptr) {
  cudaError_t status = cudaSuccess;
  for (std::size_t row = 0; row < rows && status == cudaSuccess; ++row) {
    status = cudaMemsetAsync(static_cast<char*>(memory) + row * pitch, byte, row_bytes, stream);
  }
  return status;
}
inline cudaError_t cudaMemset2D(void* memory, std::size_t pitch, int byte, std::size_t row_bytes,
                                std::size_t rows) {
  return cudaMemset2DAsync(memory, pitch, byte, row_bytes, rows);
}

template <class T>
cudaError_t cudaMemcpyToSymbolAsync(const T& symbol, const void* from, std::size_t bytes,
                                    std::size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                    cudaStream_t stream = nullptr) {
  return wavebench::gpu::host::status(wavebench::gpu::host::copy_memory(
      {wavebench::gpu::host::byte_of(symbol, offset), from, bytes, true, kind == cudaMemcpyDeviceToDevice},
      stream));
}
template <class T>
cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* from, std::size_t bytes, std::size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return cudaMemcpyToSymbolAsync(symbol, from, bytes, offset, kind);
}
template <class T>
cudaError_t cudaMemcpyFromSymbolAsync(void* to, const T& symbol, std::size_t bytes, std::size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                      cudaStream_t stream = nullptr) {
  return wavebench::gpu::host::status(wavebench::gpu::host::copy_memory(
      {to, wavebench::gpu::host::byte_of(symbol, offset), bytes, kind == cudaMemcpyDeviceToDevice, true},
      stream));
}
template <class T>
cudaError_t cudaMemcpyFromSymbol(void* to, const T& symbol, std::size_t bytes, std::size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return cudaMemcpyFromSymbolAsync(to, symbol, bytes, offset, kind);
}
template <class T>
cudaError_t cudaGetSymbolAddress(void** address, const T& symbol) {
  *address = wavebench::gpu::host::byte_of(symbol, 0);
  return cudaSuccess;
}

inline cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  return wavebench::gpu::host::status(wavebench::gpu::host::create_stream(stream));
}
inline cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, 0); }
inline cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return wavebench::gpu::host::status(wavebench::gpu::host::destroy_stream(stream));
}
inline cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return wavebench::gpu::host::status(wavebench::gpu::host::synchronize_stream(stream));
}
inline cudaError_t cudaDeviceSynchronize() { return cudaStreamSynchronize(nullptr); }
inline cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/ = 0) {
  return wavebench::gpu::host::status(wavebench::gpu::host::wait_for_event(event, stream));
}

inline cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  return wavebench::gpu::host::status(wavebench::gpu::host::create_event(event));
}
inline cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, 0); }
inline cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream = nullptr) {
  return wavebench::gpu::host::status(wavebench::gpu::host::record_event(event, stream));
}
inline cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return wavebench::gpu::host::status(wavebench::gpu::host::synchronize_event(event));
}
inline cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}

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
