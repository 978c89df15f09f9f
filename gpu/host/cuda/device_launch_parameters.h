// CUDA's keywords, a thread's place in its launch, and the block's barriers, for an ordinary compiler.
#pragma once

#include "gpu/host/cuda/vector_types.h"
#include "gpu/host/kernel_calls.h"

// NOLINTBEGIN(bugprone-reserved-identifier): CUDA chose these names.
#define __host__
#define __device__
#define __global__
#define __constant__
#define __managed__ __attribute__((abi_tag("managed")))  // Marks its name in the module's map.
#define __grid_constant__
#define __launch_bounds__(...)
#define __maxnreg__(...)
#define __forceinline__ __attribute__((always_inline)) inline
#define __align__(bytes) __attribute__((aligned(bytes)))

// The layer sets these whenever it resumes a thread, so no thread sees them change. They are not macros,
// since host code often has variables of the same names.
extern __thread const uint3 threadIdx __asm__("wavebench_thread_index");
extern __thread const uint3 blockIdx __asm__("wavebench_block_index");
extern __thread const dim3 blockDim __asm__("wavebench_block_extent");
extern __thread const dim3 gridDim __asm__("wavebench_grid_extent");
inline constexpr int warpSize = 32;

__forceinline__ void __syncthreads(int line = __builtin_LINE()) { wavebench::gpu::host::block_barrier(line); }

__forceinline__ int __syncthreads_count(int predicate, int line = __builtin_LINE()) {
  return wavebench::gpu::host::block_barrier(line, predicate != 0).in_favour;
}

__forceinline__ int __syncthreads_or(int predicate, int line = __builtin_LINE()) {
  return __syncthreads_count(predicate, line) != 0;
}

__forceinline__ int __syncthreads_and(int predicate, int line = __builtin_LINE()) {
  return __syncthreads_count(predicate == 0, line) == 0;
}

__forceinline__ void __syncwarp(unsigned mask = ~0U, int line = __builtin_LINE()) {
  wavebench::gpu::host::warp_barrier(line, mask);
}
// NOLINTEND(bugprone-reserved-identifier)
