// Taps in constant memory, and a tile in dynamic shared memory. Each launch adds one piece of one mask.
#pragma once

#include <wavebench/gpu/cuda_engine.h>

namespace constant_taps {

enum Fault { none, missing_barrier, short_halo, small_tile, piece_too_large, reads_past_the_taps };

constexpr int threads = 128;
constexpr int most_values = 512;

template <class T>
__constant__ T piece[most_values];

template <class T>
__global__ void add_piece(const T* signal, long samples, long newest, int taps, int parts, T* row, long count,
                          bool is_first, int fault) {
  extern __shared__ __align__(16) unsigned char memory[];
  T* tile = reinterpret_cast<T*>(memory);
  const long n = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = threadIdx.x; i < threads + taps - 1 - (fault == short_halo); i += blockDim.x) {
    const long at = newest + blockIdx.x * blockDim.x - (taps - 1) + i;
    tile[i] = at >= 0 && at < samples ? signal[at] : T{0};
  }
  if (fault != missing_barrier) __syncthreads();
  if (n >= count) return;

  for (int part = 0; part < parts; ++part) {
    T sum = 0;
    for (int k = 0; k < taps; ++k) {
      sum = fma(piece<T>[k * parts + part + (fault == reads_past_the_taps)], tile[threadIdx.x + taps - 1 - k],
                sum);
    }
    row[n * parts + part] = is_first ? sum : row[n * parts + part] + sum;
  }
}

template <class T>
struct Engine : wavebench::gpu::DeviceEngineOf<T> {
  using wavebench::gpu::DeviceEngineOf<T>::DeviceEngineOf;

  void compute(const wavebench::gpu::DeviceJob<T>& job) override {
    const int fault = static_cast<int>(this->setting("fault"));
    const long step = most_values / job.components + (fault == piece_too_large);
    for (long mask = 0; mask < job.masks; ++mask) {
      const long length = this->bank().length(mask);
      for (long done = 0; done < length; done += step) {
        const int taps = static_cast<int>(min(step, length - done));
        cudaMemcpyToSymbolAsync(piece<T>, job.taps + (this->bank().offsets()[mask] + done) * job.components,
                                sizeof(T) * taps * job.components, 0, cudaMemcpyDeviceToDevice, job.stream);
        wavebench::gpu::launch(add_piece<T>, (job.count + threads - 1) / threads, threads,
                               sizeof(T) * (threads + taps - 1 - (fault == small_tile)), job.stream)(
            job.signal, job.samples, job.begin + (length - 1) / 2 - done, taps, job.components,
            job.output + mask * job.row_stride, job.count, done == 0, fault);
      }
    }
  }
};

}  // namespace constant_taps
