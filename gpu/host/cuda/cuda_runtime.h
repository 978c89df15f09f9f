// Plain CUDA for an ordinary compiler. wavebench_add_cuda_engine includes this ahead of every file that it
// builds for the host layer, as nvcc does with its own. docs/host-layer.md says what is here.
#pragma once

// nvcc declares these unasked.
#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "gpu/host/cuda/cuda_runtime_api.h"
#include "gpu/host/cuda/device_launch_parameters.h"
#include "gpu/host/cuda/device_queries.h"
#include "gpu/host/cuda/math_functions.h"
#include "gpu/host/cuda/memory_functions.h"
#include "gpu/host/cuda/warp_functions.h"
#include "gpu/host/module.h"

// cmake/link-host-module makes the map, and points every `extern __shared__` array at the one here.
extern "C" {
extern const char wavebench_map_start[] __asm__("_binary_map_start");
extern const char wavebench_map_end[] __asm__("_binary_map_end");
inline void wavebench_module_code() {}
inline char wavebench_module_data;
alignas(1024) inline thread_local std::byte
    wavebench_dynamic_shared[wavebench::gpu::host::most_dynamic_shared_bytes];
}

namespace wavebench::gpu::host {

inline const bool is_module_loaded = load_module({wavebench_module_code,
                                                  &wavebench_module_data,
                                                  [] { return +wavebench_dynamic_shared; },
                                                  {wavebench_map_start, wavebench_map_end}});

template <auto bytes>
constexpr auto alignment_of() {
  return bytes;
}
template <class T>
constexpr auto alignment_of() {
  return alignof(T);
}

}  // namespace wavebench::gpu::host

// These come last, since they change words that the standard library uses too.
#pragma GCC system_header
// NOLINTBEGIN(bugprone-reserved-identifier): CUDA chose these names.

// The one storage class that means static inside a function, and yet goes with `extern`. One block runs at a
// time.
#define __shared__ thread_local
// C++ allows no alignas after that word.
#define alignas(...) __attribute__((aligned(::wavebench::gpu::host::alignment_of<__VA_ARGS__>())))
// Or a compiler could keep a value in a register across a barrier.
#define __restrict__
#define __noinline__
#define __builtin_assume(condition) static_cast<void>(0)
#define asm                                                                                        \
  static_assert(false, "the host layer cannot run inline PTX: put it under #ifdef __CUDA_ARCH__"); \
  __asm__
// NOLINTEND(bugprone-reserved-identifier)
