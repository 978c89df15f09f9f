#include "core/error.h"
#include "gpu/cuda/profiler.h"

namespace wavebench::gpu::cuda {

void push_range(const std::string& /*name*/) {}

void pop_range() noexcept {}

void start_profiler() {
  throw Unavailable("this build's CUDA Toolkit lacks cuda_profiler_api.h or nvtx3: install them and rebuild");
}

void stop_profiler() {}

}  // namespace wavebench::gpu::cuda
