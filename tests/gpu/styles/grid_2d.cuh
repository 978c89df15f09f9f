// A two-dimensional grid of two-dimensional blocks: x runs over samples and y over masks. All reads are
// global.
#pragma once

#include <wavebench/gpu/cuda_engine.h>

namespace grid_2d {

enum Fault { none, no_left_edge, no_right_edge, no_mask_guard, no_sample_guard, masks_share_a_row };

template <class T>
__global__ void __launch_bounds__(128) convolve(const wavebench::gpu::DeviceJob<T> job, int fault) {
  const long n = blockIdx.x * blockDim.x + threadIdx.x;
  const long mask = blockIdx.y * blockDim.y + threadIdx.y;
  if ((n >= job.count && fault != no_sample_guard) || (mask >= job.masks && fault != no_mask_guard)) return;

  const long length = __ldg(job.offsets + mask + 1) - __ldg(job.offsets + mask);
  const T* __restrict__ taps = job.taps + job.offsets[mask] * job.components;
  const long newest = job.begin + n + (length - 1) / 2;
  const long first = fault == no_right_edge ? 0 : max(0L, newest - job.samples + 1);
  const long end = fault == no_left_edge ? length : min(length, newest + 1);
  T* row = job.output + (fault == masks_share_a_row ? mask / 2 * 2 : mask) * job.row_stride;
  for (int part = 0; part < job.components; ++part) {
    T sum = 0;
#pragma unroll 4
    for (long k = first; k < end; ++k)
      sum += __ldg(&taps[k * job.components + part]) * __ldg(&job.signal[newest - k]);
    row[n * job.components + part] = sum;
  }
}

template <class T>
struct Engine : wavebench::gpu::DeviceEngineOf<T> {
  explicit Engine(const wavebench::gpu::DevicePlan<T>& plan)
      : wavebench::gpu::DeviceEngineOf<T>(plan), planned(plan.samples) {}

  long planned;

  void compute(const wavebench::gpu::DeviceJob<T>& job) override {
    if (job.count > planned) throw wavebench::Error("the run is longer than the plan");
    const dim3 blockDim(32, 4);
    const dim3 gridDim((job.count + blockDim.x - 1) / blockDim.x, (job.masks + blockDim.y - 1) / blockDim.y);
    wavebench::gpu::launch(convolve<T>, gridDim, blockDim, 0, job.stream)(job, this->setting("fault"));
  }
};

}  // namespace grid_2d
