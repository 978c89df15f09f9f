// The CUDA runtime's calls for memory, copies, streams and events, on the host layer. Those that
// can fail for a mistake are inlined, so that the message has the caller's line.
#pragma once

#include <cstddef>

#include "gpu/host/cuda/device_launch_parameters.h"
#include "gpu/host/runtime_calls.h"

#define CUDART_VERSION 13000

// NOLINTBEGIN(readability-identifier-naming): CUDA chose these names.
enum cudaError {
  cudaSuccess = 0,
  cudaErrorMemoryAllocation = 2,
  cudaErrorNotReady = 600,
  cudaErrorUnknown = 999
};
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

inline constexpr cudaStream_t cudaStreamLegacy = nullptr, cudaStreamPerThread = nullptr;

// Flags that change nothing here.
inline constexpr unsigned cudaStreamDefault = 0, cudaStreamNonBlocking = 1, cudaEventDefault = 0,
                          cudaEventDisableTiming = 2, cudaHostAllocDefault = 0, cudaMemAttachGlobal = 1;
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

inline Side destination_of(cudaMemcpyKind kind) {
  return kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice ? Side::device : Side::host;
}

inline Side source_of(cudaMemcpyKind kind) {
  return kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice ? Side::device : Side::host;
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
cudaError_t cudaMallocPitch(T** memory, std::size_t* pitch, std::size_t row_bytes, std::size_t rows) {
  *pitch = (row_bytes + 511) / 512 * 512;
  return cudaMalloc(memory, *pitch * rows);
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
__forceinline__ cudaError_t cudaFree(void* memory) {
  return wavebench::gpu::host::status(wavebench::gpu::host::free_memory(memory));
}
__forceinline__ cudaError_t cudaFreeAsync(void* memory, cudaStream_t /*stream*/) { return cudaFree(memory); }
__forceinline__ cudaError_t cudaFreeHost(void* memory) { return cudaFree(memory); }

__forceinline__ cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes,
                                            cudaMemcpyKind kind, cudaStream_t stream = nullptr) {
  return wavebench::gpu::host::status(wavebench::gpu::host::copy_memory(
      {to, from, bytes, wavebench::gpu::host::destination_of(kind), wavebench::gpu::host::source_of(kind)},
      stream));
}
__forceinline__ cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return cudaMemcpyAsync(to, from, bytes, kind);
}
__forceinline__ cudaError_t cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from,
                                              std::size_t from_pitch, std::size_t row_bytes, std::size_t rows,
                                              cudaMemcpyKind kind, cudaStream_t stream = nullptr) {
  cudaError_t status = cudaSuccess;
  for (std::size_t row = 0; row < rows && status == cudaSuccess; ++row) {
    status = cudaMemcpyAsync(static_cast<char*>(to) + row * to_pitch,
                             static_cast<const char*>(from) + row * from_pitch, row_bytes, kind, stream);
  }
  return status;
}
__forceinline__ cudaError_t cudaMemcpy2D(void* to, std::size_t to_pitch, const void* from,
                                         std::size_t from_pitch, std::size_t row_bytes, std::size_t rows,
                                         cudaMemcpyKind kind) {
  return cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, row_bytes, rows, kind);
}

__forceinline__ cudaError_t cudaMemsetAsync(void* memory, int byte, std::size_t bytes,
                                            cudaStream_t stream = nullptr) {
  return wavebench::gpu::host::status(wavebench::gpu::host::fill_memory(memory, byte, bytes, stream));
}
__forceinline__ cudaError_t cudaMemset(void* memory, int byte, std::size_t bytes) {
  return cudaMemsetAsync(memory, byte, bytes);
}
__forceinline__ cudaError_t cudaMemset2DAsync(void* memory, std::size_t pitch, int byte,
                                              std::size_t row_bytes, std::size_t rows,
                                              cudaStream_t stream = nullptr) {
  cudaError_t status = cudaSuccess;
  for (std::size_t row = 0; row < rows && status == cudaSuccess; ++row) {
    status = cudaMemsetAsync(static_cast<char*>(memory) + row * pitch, byte, row_bytes, stream);
  }
  return status;
}
__forceinline__ cudaError_t cudaMemset2D(void* memory, std::size_t pitch, int byte, std::size_t row_bytes,
                                         std::size_t rows) {
  return cudaMemset2DAsync(memory, pitch, byte, row_bytes, rows);
}

template <class T>
__forceinline__ cudaError_t cudaMemcpyToSymbolAsync(const T& symbol, const void* from, std::size_t bytes,
                                                    std::size_t offset = 0,
                                                    cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                                    cudaStream_t stream = nullptr) {
  return wavebench::gpu::host::status(wavebench::gpu::host::copy_memory(
      {wavebench::gpu::host::byte_of(symbol, offset), from, bytes, wavebench::gpu::host::Side::symbol,
       wavebench::gpu::host::source_of(kind)},
      stream));
}
template <class T>
__forceinline__ cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* from, std::size_t bytes,
                                               std::size_t offset = 0,
                                               cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return cudaMemcpyToSymbolAsync(symbol, from, bytes, offset, kind);
}
template <class T>
__forceinline__ cudaError_t cudaMemcpyFromSymbolAsync(void* to, const T& symbol, std::size_t bytes,
                                                      std::size_t offset = 0,
                                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                                      cudaStream_t stream = nullptr) {
  return wavebench::gpu::host::status(wavebench::gpu::host::copy_memory(
      {to, wavebench::gpu::host::byte_of(symbol, offset), bytes, wavebench::gpu::host::destination_of(kind),
       wavebench::gpu::host::Side::symbol},
      stream));
}
template <class T>
__forceinline__ cudaError_t cudaMemcpyFromSymbol(void* to, const T& symbol, std::size_t bytes,
                                                 std::size_t offset = 0,
                                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return cudaMemcpyFromSymbolAsync(to, symbol, bytes, offset, kind);
}
template <class T>
cudaError_t cudaGetSymbolAddress(void** address, const T& symbol) {
  *address = wavebench::gpu::host::byte_of(symbol, 0);
  wavebench::gpu::host::reveal_symbol(*address);
  return cudaSuccess;
}
template <class T>
cudaError_t cudaGetSymbolSize(std::size_t* bytes, const T& /*symbol*/) {
  *bytes = sizeof(T);
  return cudaSuccess;
}

inline cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  return wavebench::gpu::host::status(wavebench::gpu::host::create_stream(stream));
}
inline cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, 0); }
inline cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int /*priority*/) {
  return cudaStreamCreateWithFlags(stream, flags);
}
inline cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return wavebench::gpu::host::status(wavebench::gpu::host::destroy_stream(stream));
}
inline cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return wavebench::gpu::host::status(wavebench::gpu::host::synchronize_stream(stream));
}
inline cudaError_t cudaStreamQuery(cudaStream_t stream) { return cudaStreamSynchronize(stream); }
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
