// Slices of a mask go to different threads, in y, and different blocks, in z. Each adds its share atomically.
#pragma once

#include <wavebench/gpu/cuda_engine.h>

namespace atomic_sum {

enum Fault {
  none,
  plain_add_between_blocks,
  plain_add_in_a_block,
  output_not_cleared,
  cleared_in_the_kernel
};

template <class T>
__global__ void add_slices(wavebench::gpu::DeviceJob<T> job, int fault) {
  const long value = blockIdx.x * blockDim.x + threadIdx.x;
  if (value >= job.count * job.components) return;
  const long n = value / job.components, part = value % job.components, mask = blockIdx.y;
  const long length = job.offsets[mask + 1] - job.offsets[mask];
  const long slice = blockIdx.z * blockDim.y + threadIdx.y;

  T sum = 0;
  for (long k = slice; k < length; k += gridDim.z * blockDim.y) {
    const long at = job.begin + n + (length - 1) / 2 - k;
    if (at >= 0 && at < job.samples)
      sum += job.taps[(job.offsets[mask] + k) * job.components + part] * job.signal[at];
  }
  T* output = job.output + mask * job.row_stride + value;
  if (fault == cleared_in_the_kernel && slice == 0) *output = 0;
  if (fault == plain_add_between_blocks || fault == plain_add_in_a_block) {
    *output += sum;
  } else {
    atomicAdd(output, sum);
  }
}

template <class T>
struct Engine : wavebench::gpu::DeviceEngineOf<T> {
  using wavebench::gpu::DeviceEngineOf<T>::DeviceEngineOf;

  void compute(const wavebench::gpu::DeviceJob<T>& job) override {
    const int fault = static_cast<int>(this->setting("fault"));
    const long values = job.count * job.components;
    if (fault != output_not_cleared && fault != cleared_in_the_kernel) {
      cudaMemset2DAsync(job.output, sizeof(T) * job.row_stride, 0, sizeof(T) * values, job.masks, job.stream);
    }
    const bool one_slice_a_block = fault == plain_add_between_blocks || fault == cleared_in_the_kernel;
    const dim3 grid((values + 63) / 64, job.masks, fault == plain_add_in_a_block ? 1 : 2);
    wavebench::gpu::launch(add_slices<T>, grid, dim3(64, one_slice_a_block ? 1 : 2), 0, job.stream)(job,
                                                                                                    fault);
  }
};

}  // namespace atomic_sum
