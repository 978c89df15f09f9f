// The signal is read 16 bytes at a time, as float4 or double2, into shared memory. A block has one mask.
#pragma once

#include <wavebench/gpu/cuda_engine.h>

#include <cstdint>
#include <type_traits>

namespace vector_loads {

enum Fault { none, misaligned, vector_past_the_end, missing_second_barrier };

constexpr int threads = 64;
constexpr int chunk = 32;

template <class T>
__global__ void convolve(wavebench::gpu::DeviceJob<T> job, int fault) {
  using Vector = std::conditional_t<sizeof(T) == 4, float4, double2>;
  constexpr int width = sizeof(Vector) / sizeof(T);
  __shared__ alignas(16) T tile[threads + chunk + width];
  const long first = blockIdx.x * threads, mask = blockIdx.y, part = blockIdx.z;
  const long length = job.offsets[mask + 1] - job.offsets[mask];
  const T* taps = job.taps + job.offsets[mask] * job.components + part;

  T sum = 0;
  for (long done = 0; done < length; done += chunk) {
    // The tile starts at the last aligned address that is no later than its oldest sample.
    const long oldest = job.begin + first - length / 2 + done;
    const int lead =
        fault == misaligned ? 0 : (reinterpret_cast<std::uintptr_t>(job.signal) / sizeof(T) + oldest) % width;
    for (int i = threadIdx.x * width; i < threads + chunk + width; i += threads * width) {
      const long at = oldest - lead + i;
      if (at >= 0 && at + (fault == vector_past_the_end ? 1 : width) <= job.samples) {
        *reinterpret_cast<Vector*>(tile + i) = *reinterpret_cast<const Vector*>(job.signal + at);
      } else {
        for (int j = 0; j < width; ++j)
          tile[i + j] = at + j >= 0 && at + j < job.samples ? job.signal[at + j] : 0;
      }
    }
    __syncthreads();
    for (int k = 0; k < chunk && done + k < length; ++k) {
      sum += taps[(length - 1 - done - k) * job.components] * tile[lead + threadIdx.x + k];
    }
    if (fault != missing_second_barrier) __syncthreads();
  }
  const long n = first + threadIdx.x;
  if (n < job.count) job.output[mask * job.row_stride + n * job.components + part] = sum;
}

template <class T>
struct Engine : wavebench::gpu::DeviceEngineOf<T> {
  using wavebench::gpu::DeviceEngineOf<T>::DeviceEngineOf;

  void compute(const wavebench::gpu::DeviceJob<T>& job) override {
    const dim3 grid((job.count + threads - 1) / threads, job.masks, job.components);
    wavebench::gpu::launch(convolve<T>, grid, threads, 0, job.stream)(job, this->setting("fault"));
  }
};

}  // namespace vector_loads
