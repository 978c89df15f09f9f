#include "gpu/cuda/cuda_stream.h"

#include <array>
#include <string>

#include "core/error.h"
#include "gpu/kernels/kernel_list.h"

namespace wavebench::gpu::cuda {
namespace {

// A kernel must ask before it is launched with more.
constexpr int default_shared_bytes = 48 << 10;

cudaMemcpyKind kind_of(Copy direction) {
  if (direction == Copy::to_device) return cudaMemcpyHostToDevice;
  return direction == Copy::to_host ? cudaMemcpyDeviceToHost : cudaMemcpyDeviceToDevice;
}

}  // namespace

void check(cudaError_t status, std::string_view call) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the caller's own next check would find it.
  const std::string message =
      std::string(call) + " failed: " + cudaGetErrorString(status) + " (" + cudaGetErrorName(status) + ")";
  if (status == cudaErrorMemoryAllocation || status == cudaErrorDevicesUnavailable)
    throw Unavailable(message);
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction ||
      status == cudaErrorUnsupportedPtxVersion) {
    throw Unavailable(message + ": add this GPU to WAVEBENCH_CUDA_ARCHITECTURES and rebuild");
  }
  throw Error(message);
}

void select_device(int device) { check(cudaSetDevice(device), "cudaSetDevice"); }

CudaEvent::CudaEvent(int device) {
  select_device(device);
  check(cudaEventCreate(&event_), "cudaEventCreate");
}

// A destructor cannot report. Whatever makes one of these fail also fails the next call that is checked.
CudaEvent::~CudaEvent() { cudaEventDestroy(event_); }

void CudaEvent::synchronize() { check(cudaEventSynchronize(event_), "cudaEventSynchronize"); }

double CudaEvent::seconds_since(Event& start) {
  start.synchronize();
  synchronize();
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, static_cast<CudaEvent&>(start).event_, event_),
        "cudaEventElapsedTime");
  return milliseconds * 1e-3;
}

CudaStream::CudaStream(int device, int max_shared_bytes) : CudaStream(device, max_shared_bytes, nullptr) {
  select_device(device);
  // Not cudaStreamNonBlocking: a caller's plain cudaMemcpy must stay in order with this stream's work.
  check(cudaStreamCreate(&stream_), "cudaStreamCreate");
  owned_ = true;
}

CudaStream::CudaStream(int device, int max_shared_bytes, cudaStream_t borrowed)
    : Stream(all_kernels<CudaBuild>()),
      device_(device),
      max_shared_bytes_(max_shared_bytes),
      stream_(borrowed) {}

CudaStream::~CudaStream() {
  if (owned_) cudaStreamDestroy(stream_);
}

cudaStream_t CudaStream::selected() const {
  select_device(device_);
  return stream_;
}

void CudaStream::copy(void* to, const void* from, std::int64_t bytes, Copy direction) {
  check(cudaMemcpyAsync(to, from, static_cast<std::size_t>(bytes), kind_of(direction), selected()),
        "cudaMemcpyAsync");
}

void CudaStream::copy_rows(void* to, const void* from, const RowShape& shape, Copy direction) {
  int max_pitch = 0;
  check(cudaDeviceGetAttribute(&max_pitch, cudaDevAttrMaxPitch, device_), "cudaDeviceGetAttribute");
  if (shape.to_pitch > max_pitch || shape.from_pitch > max_pitch) {
    return Stream::copy_rows(to, from, shape, direction);
  }
  check(
      cudaMemcpy2DAsync(to, static_cast<std::size_t>(shape.to_pitch), from,
                        static_cast<std::size_t>(shape.from_pitch), static_cast<std::size_t>(shape.row_bytes),
                        static_cast<std::size_t>(shape.rows), kind_of(direction), selected()),
      "cudaMemcpy2DAsync");
}

void CudaStream::copy_now(void* to, const void* from, std::int64_t bytes, Copy direction) {
  copy(to, from, bytes, direction);
  synchronize();
}

void CudaStream::fill(void* device_memory, unsigned char byte, std::int64_t bytes) {
  check(cudaMemsetAsync(device_memory, byte, static_cast<std::size_t>(bytes), selected()), "cudaMemsetAsync");
}

void CudaStream::record(Event& event) {
  check(cudaEventRecord(static_cast<CudaEvent&>(event).handle(), selected()), "cudaEventRecord");
}

void CudaStream::wait(Event& event) {
  check(cudaStreamWaitEvent(selected(), static_cast<CudaEvent&>(event).handle(), 0), "cudaStreamWaitEvent");
}

void CudaStream::synchronize() { check(cudaStreamSynchronize(selected()), "cudaStreamSynchronize"); }

void CudaStream::queue_kernel(const KernelCode& kernel, const LaunchShape& shape, const void* arguments,
                              std::size_t /*bytes*/) {
  cudaStream_t stream = selected();
  const auto* entry = reinterpret_cast<const void*>(kernel.entry);
  if (shape.shared_bytes > default_shared_bytes) {
    // The device's limit and not this launch's need, which could lower it under another thread's launch.
    check(cudaFuncSetAttribute(entry, cudaFuncAttributeMaxDynamicSharedMemorySize, max_shared_bytes_),
          "cudaFuncSetAttribute");
  }
  std::array<void*, 1> pointers{const_cast<void*>(arguments)};
  check(cudaLaunchKernel(entry, dim3(static_cast<unsigned>(shape.blocks)),
                         dim3(static_cast<unsigned>(shape.threads)), pointers.data(),
                         static_cast<std::size_t>(shape.shared_bytes), stream),
        kernel.name);
}

KernelUse CudaStream::loaded_code(const KernelCode& kernel) {
  cudaFuncAttributes found{};
  check(cudaFuncGetAttributes(&found, reinterpret_cast<const void*>(kernel.entry)), "cudaFuncGetAttributes");
  return use_of(kernel.name, found);
}

}  // namespace wavebench::gpu::cuda
