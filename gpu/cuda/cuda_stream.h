#pragma once

#include <cuda_runtime_api.h>

#include <memory>

#include "gpu/cuda/calls.h"

namespace wavebench::gpu::cuda {

/// Makes a GPU the calling thread's current one.
void select_device(int device);

class CudaEvent : public Event {
 public:
  explicit CudaEvent(int device);
  ~CudaEvent() override;

  cudaEvent_t handle() const { return event_; }
  void synchronize() override;
  double seconds_since(Event& start) override;

 private:
  cudaEvent_t event_ = nullptr;
};

class CudaStream : public Stream {
 public:
  /// A new stream, which keeps in order with CUDA's legacy default one.
  CudaStream(int device, int max_shared_bytes);
  /// The caller's stream.
  CudaStream(int device, int max_shared_bytes, cudaStream_t borrowed);
  ~CudaStream() override;

  /// The stream, with its device made current.
  cudaStream_t selected() const;

  void copy(void* to, const void* from, std::int64_t bytes, Copy direction) override;
  void copy_rows(void* to, const void* from, const RowShape& shape, Copy direction) override;
  void copy_now(void* to, const void* from, std::int64_t bytes, Copy direction) override;
  void fill(void* device_memory, unsigned char byte, std::int64_t bytes) override;
  void record(Event& event) override;
  void wait(Event& event) override;
  void synchronize() override;
  CUstream_st* native() override { return selected(); }

 private:
  void queue_kernel(const KernelCode& kernel, const LaunchShape& shape, const void* arguments,
                    std::size_t bytes) override;
  KernelUse loaded_code(const KernelCode& kernel) override;

  int device_;
  int max_shared_bytes_;
  cudaStream_t stream_ = nullptr;
  bool owned_ = false;
};

}  // namespace wavebench::gpu::cuda
