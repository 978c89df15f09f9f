// CUDA refuses a copy that spans two pinned allocations, or leaves one. Its runtime says whether an address
// is pinned, but only the driver says which allocation holds it.
#include "gpu/cuda/pinned_memory.h"

#include <cuda.h>
#include <dlfcn.h>

#include <cstddef>
#include <optional>

#include "gpu/cuda/cuda_stream.h"

namespace wavebench::gpu::cuda {
namespace {

/// The driver's number for the pinned allocation that holds this address, if one does.
std::optional<unsigned long long> pinned_allocation(const void* address) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, address), "cudaPointerGetAttributes");
  if (attributes.type != cudaMemoryTypeHost) return std::nullopt;

  // The runtime has loaded the driver. Linking it would keep programs from starting where there is none.
  static const auto get_attribute = [] {
    void* driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    void* symbol = driver == nullptr ? nullptr : dlsym(driver, "cuPointerGetAttribute");
    return reinterpret_cast<decltype(cuPointerGetAttribute)*>(symbol);
  }();
  unsigned long long id = 0;
  const auto pointer = reinterpret_cast<CUdeviceptr>(address);
  if (get_attribute == nullptr ||
      get_attribute(&id, CU_POINTER_ATTRIBUTE_BUFFER_ID, pointer) != CUDA_SUCCESS) {
    return std::nullopt;
  }
  return id;
}

}  // namespace

bool in_one_pinned_allocation(const void* memory, std::int64_t bytes) {
  const auto first = pinned_allocation(memory);
  return first && first == pinned_allocation(static_cast<const std::byte*>(memory) + bytes - 1);
}

}  // namespace wavebench::gpu::cuda
