// All that a CUDA file needs to become an engine. wavebench_add_cuda_engine builds such a file twice, with
// nvcc and for the host layer. docs/adding-an-engine.md is the guide.
//
//     launch(kernel, grid, block, shared_bytes, stream)(arguments...);
//
// stands for kernel<<<grid, block, shared_bytes, stream>>>(arguments...). It allows the kernel as much shared
// memory as it asks for, and throws if the launch is refused.
#pragma once

#include <utility>

#include "gpu/device_engine.h"

#ifdef __CUDACC__
#include "gpu/cuda/launch.cuh"
#else
#include "gpu/host/launch.h"
#endif

namespace wavebench::gpu {

template <class... Parameters>
[[nodiscard]] auto launch(void (*kernel)(Parameters...), dim3 grid, dim3 block, std::size_t shared_bytes = 0,
                          cudaStream_t stream = nullptr) {
  return [=](Parameters... arguments) {
    launch_kernel(kernel, grid, block, shared_bytes, stream, arguments...);
  };
}

/// As register_device_engine, for this build of the file. The two builds make one engine.
inline bool register_cuda_engine(DeviceEngineInfo engine) {
  engine.only_on = device_of_this_build;
  return register_device_engine(std::move(engine));
}

}  // namespace wavebench::gpu
