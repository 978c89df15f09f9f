// A tiled convolution from shared memory. A block computes TILE outputs of one mask, one for each thread.
// It takes the mask CHUNK taps at a time, so that a mask of any length fits.
#include <wavebench/gpu/cuda_engine.h>

#include <cstdint>

constexpr int TILE = 256;
constexpr int CHUNK = 64;
constexpr int HALO = CHUNK - 1;

// A complex mask has two parts, which blockIdx.z chooses between.
template <class T>
__global__ void convolve(const T* __restrict__ signal, int64_t samples, int64_t begin, int64_t count,
                         const T* __restrict__ taps, const int64_t* __restrict__ offsets, T* output,
                         int64_t row_stride) {
  __shared__ T tile[TILE + CHUNK - 1];
  __shared__ T chunk[CHUNK];
  const unsigned t = threadIdx.x, mask = blockIdx.y, part = blockIdx.z, parts = gridDim.z;
  const int64_t first = int64_t{blockIdx.x} * TILE;
  const int64_t length = offsets[mask + 1] - offsets[mask];
  const bool has_output = first + t < count;

  T sum = 0;
  for (int64_t done = 0; done < length; done += CHUNK) {
    // The taps go in backwards, so that output t is the sum of chunk[k] * tile[t + k].
    const unsigned size = min(length - done, int64_t{CHUNK});
    if (t < size) chunk[t] = taps[(offsets[mask] + length - 1 - done - t) * parts + part];
    for (unsigned i = t; i < TILE + HALO; i += TILE) {
      const int64_t n = begin + first - length / 2 + done + i;
      tile[i] = n >= 0 && n < samples ? signal[n] : 0;
    }
    __syncthreads();

    if (has_output) {
      for (unsigned k = 0; k < size; ++k) sum += chunk[k] * tile[t + k];
    }
    __syncthreads();
  }
  if (has_output) output[mask * row_stride + (first + t) * parts + part] = sum;
}

template <class T>
struct MyEngine : wavebench::gpu::DeviceEngineOf<T> {
  using wavebench::gpu::DeviceEngineOf<T>::DeviceEngineOf;

  void compute(const wavebench::gpu::DeviceJob<T>& job) override {
    if (job.masks > 65535) throw wavebench::Unavailable("a grid has at most 65535 rows");
    const dim3 grid((job.count + TILE - 1) / TILE, job.masks, job.components);
    // In place of convolve<T><<<grid, TILE, 0, job.stream>>>(...).
    wavebench::gpu::launch(convolve<T>, grid, TILE, 0, job.stream)(
        job.signal, job.samples, job.begin, job.count, job.taps, job.offsets, job.output, job.row_stride);
  }
};

const bool registered = wavebench::gpu::register_cuda_engine(
    {.name = "mine-gpu", .plan = wavebench::gpu::plan_on_device<MyEngine>});
