#include "gpu/cuda/profiler.h"

#include <cuda_profiler_api.h>
#include <nvtx3/nvToolsExt.h>

#include "gpu/cuda/cuda_stream.h"

namespace wavebench::gpu::cuda {

void push_range(const std::string& name) { nvtxRangePushA(name.c_str()); }

void pop_range() noexcept { nvtxRangePop(); }

void start_profiler() {
  check(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
  check(cudaProfilerStart(), "cudaProfilerStart");
}

void stop_profiler() {
  check(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
  check(cudaProfilerStop(), "cudaProfilerStop");
}

}  // namespace wavebench::gpu::cuda
