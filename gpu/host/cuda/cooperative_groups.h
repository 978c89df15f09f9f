// Of CUDA's cooperative groups, the grid, the block and its tiles of up to a warp.
#pragma once

#include <functional>

#include "gpu/host/cuda/warp_functions.h"

// NOLINTBEGIN(readability-identifier-naming): CUDA chose these names.
namespace cooperative_groups {

struct thread_block {
  static void sync(int line = __builtin_LINE()) { __syncthreads(line); }
  static unsigned thread_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  static unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
  static unsigned size() { return num_threads(); }
  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 dim_threads() { return blockDim; }
  static dim3 group_dim() { return blockDim; }
};

/// It cannot sync.
struct grid_group {
  static unsigned long long block_rank() {
    return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  static unsigned long long num_blocks() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
  static unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
  static unsigned long long size() { return num_threads(); }
};

template <unsigned width, class Parent = void>
class thread_block_tile {
  static_assert(width <= warpSize, "the host layer has tiles of up to 32 threads");

 public:
  static unsigned thread_rank() { return thread_block::thread_rank() % width; }
  static constexpr unsigned num_threads() { return width; }
  static constexpr unsigned size() { return width; }
  static unsigned meta_group_rank() { return thread_block::thread_rank() / width; }
  static unsigned meta_group_size() { return (thread_block::size() + width - 1) / width; }

  static void sync(int line = __builtin_LINE()) { __syncwarp(mask(), line); }
  static int any(int predicate, int line = __builtin_LINE()) { return __any_sync(mask(), predicate, line); }
  static int all(int predicate, int line = __builtin_LINE()) { return __all_sync(mask(), predicate, line); }
  static unsigned ballot(int predicate, int line = __builtin_LINE()) {
    return __ballot_sync(mask(), predicate, line) >> first_lane();
  }

  template <class T>
  static T shfl(T value, int rank, int line = __builtin_LINE()) {
    return __shfl_sync(mask(), value, rank, width, line);
  }
  template <class T>
  static T shfl_up(T value, unsigned delta, int line = __builtin_LINE()) {
    return __shfl_up_sync(mask(), value, delta, width, line);
  }
  template <class T>
  static T shfl_down(T value, unsigned delta, int line = __builtin_LINE()) {
    return __shfl_down_sync(mask(), value, delta, width, line);
  }
  template <class T>
  static T shfl_xor(T value, int flipped, int line = __builtin_LINE()) {
    return __shfl_xor_sync(mask(), value, flipped, width, line);
  }

 private:
  static unsigned first_lane() { return thread_block::thread_rank() % warpSize / width * width; }
  static unsigned mask() { return ~0U >> (warpSize - width) << first_lane(); }
};

inline grid_group this_grid() { return {}; }
inline thread_block this_thread_block() { return {}; }

template <unsigned width>
thread_block_tile<width> tiled_partition(const thread_block& /*block*/) {
  return {};
}

template <class T>
using plus = std::plus<T>;

template <unsigned width, class Parent, class T, class Combine>
T reduce(const thread_block_tile<width, Parent>& tile, T value, Combine combine,
         int line = __builtin_LINE()) {
  for (int step = width / 2; step > 0; step /= 2) value = combine(value, tile.shfl_xor(value, step, line));
  return value;
}

template <class Group>
void sync(const Group& group, int line = __builtin_LINE()) {
  group.sync(line);
}

}  // namespace cooperative_groups
// NOLINTEND(readability-identifier-naming)
