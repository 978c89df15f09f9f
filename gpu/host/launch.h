// The host layer's half of gpu/cuda_engine.h.
#pragma once

#ifndef WAVEBENCH_HOST_LAYER
#error "list this file in wavebench_add_cuda_engine, which builds it with nvcc and for the host layer"
#endif

#include <type_traits>

#include "gpu/host/cuda/cuda_runtime.h"

namespace wavebench::gpu {

inline constexpr Device device_of_this_build = Device::host;

template <class... Parameters>
void launch_kernel(void (*kernel)(Parameters...), dim3 grid, dim3 block, std::size_t shared_bytes,
                   cudaStream_t stream, Parameters&... arguments) {
  [[maybe_unused]] const auto check = [&]<class T>(const T& argument) {
    if constexpr (std::is_convertible_v<T, const volatile void*> && std::is_pointer_v<T>) {
      host::check_pointer_argument(reinterpret_cast<const void*>(kernel), argument);
    }
  };
  (check(arguments), ...);
  const auto thread = [=] { kernel(arguments...); };
  using Thread = decltype(thread);
  static_assert((std::is_trivially_destructible_v<Parameters> && ...),
                "a kernel's arguments are copied as bytes");
  host::queue_launch({.kernel = reinterpret_cast<const void*>(kernel),
                      .run = [](const void* copy) { (*static_cast<Thread*>(copy))(); },
                      .grid = {grid.x, grid.y, grid.z},
                      .block = {block.x, block.y, block.z},
                      .shared_bytes = shared_bytes},
                     &thread, sizeof thread, stream);
}

}  // namespace wavebench::gpu
