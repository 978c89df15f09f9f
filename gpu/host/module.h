// A module is the host layer's build of a user's CUDA files. This is how one announces itself and launches.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

#include "gpu/device_engine.h"

namespace wavebench::gpu::host {

/// The most that any GPU gives a block, which sm_90 and sm_100 do.
inline constexpr std::size_t most_dynamic_shared_bytes = std::size_t{227} << 10;

/// One known address in each of a module's sections, and the map that places everything else.
struct Module {
  void (*code)();
  const void* data;
  std::byte* (*dynamic_shared)();  ///< The calling thread's.
  std::string_view map;
};

/// Returns true, so that it can initialise a static variable.
bool load_module(const Module& module);

/// x, y and z.
using Extent = std::array<unsigned, 3>;

struct Launch {
  const void* kernel;                  ///< The __global__ function, if it is a module's.
  void (*run)(const void* arguments);  ///< Runs one thread.
  Extent grid;
  Extent block;
  std::size_t shared_bytes;
  /// Of each allocation that holds one of these, the kernel may use nothing else.
  std::vector<Computing::Array> arrays{};
};

/// Queues a launch, with a copy of the arguments. Throws Error for a shape that CUDA refuses, and
/// Unavailable for more shared memory than a GPU has.
void queue_launch(Launch launch, const void* arguments, std::size_t bytes, CUstream_st* stream);

/// Throws Error if a kernel's argument is the address of a variable or a constant, as host code sees it.
void check_pointer_argument(const void* kernel, const volatile void* pointer);

}  // namespace wavebench::gpu::host
