// Two warps share each output's taps. Shuffles sum a warp's products, and shared memory joins the two sums.
#pragma once

#include <wavebench/gpu/cuda_engine.h>

namespace warp_reduction {

enum Fault { none, missing_barrier, idle_lanes_skip_the_shuffle, idle_lanes_leave, half_a_warp };

constexpr unsigned all_lanes = 0xffffffff;

template <class T>
__device__ __forceinline__ T warp_sum(T value, int first_step) {
  for (int step = first_step; step > 0; step /= 2) value += __shfl_xor_sync(all_lanes, value, step);
  return value;
}

template <class T>
__global__ void convolve(wavebench::gpu::DeviceJob<T> job, int fault) {
  __shared__ T sums[2];
  const long n = blockIdx.x, mask = blockIdx.y, part = blockIdx.z;
  const long length = job.offsets[mask + 1] - job.offsets[mask];
  const bool is_idle = threadIdx.x >= length;
  if (is_idle && fault == idle_lanes_leave) return;

  T sum = 0;
  for (long k = threadIdx.x; k < length; k += blockDim.x) {
    const long at = job.begin + n + (length - 1) / 2 - k;
    if (at >= 0 && at < job.samples)
      sum += job.taps[(job.offsets[mask] + k) * job.components + part] * job.signal[at];
  }
  if (!(is_idle && fault == idle_lanes_skip_the_shuffle) && !__all_sync(all_lanes, is_idle)) {
    sum = warp_sum(sum, fault == half_a_warp ? 8 : 16);
  }
  if (fault != half_a_warp || threadIdx.x % warpSize == 0)
    sums[threadIdx.x / warpSize] = sum;  // The lanes agree.
  if (fault != missing_barrier) __syncthreads();
  if (threadIdx.x == 0) job.output[mask * job.row_stride + n * job.components + part] = sums[0] + sums[1];
}

template <class T>
struct Engine : wavebench::gpu::DeviceEngineOf<T> {
  using wavebench::gpu::DeviceEngineOf<T>::DeviceEngineOf;

  void compute(const wavebench::gpu::DeviceJob<T>& job) override {
    wavebench::gpu::launch(convolve<T>, dim3(job.count, job.masks, job.components), 64, 0, job.stream)(
        job, this->setting("fault"));
  }
};

}  // namespace warp_reduction
