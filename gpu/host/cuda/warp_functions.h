// CUDA's warp shuffles, votes and reductions. Each call's line goes into the message if lanes fail to meet.
#pragma once

#include <cstdint>

#include "gpu/host/cuda/device_launch_parameters.h"

namespace wavebench::gpu::host {

template <class T>
__forceinline__ std::uint64_t bits_of(T value) {
  static_assert(sizeof value <= sizeof(std::uint64_t), "a warp passes at most 8 bytes at a time");
  std::uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  return bits;
}

/// The value of the lane at `place` in the caller's group of `width` lanes, or the caller's own beyond that.
template <class T>
__forceinline__ T shuffle(unsigned mask, T value, std::int64_t place, int width, int line) {
  const int lane = own_lane();
  const int source = place >= 0 && place < width ? lane / width * width + static_cast<int>(place) : lane;
  const std::uint64_t bits = warp_shuffle(line, mask, bits_of(value), source);
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}

template <class T, class Combine>
T reduce_warp(unsigned mask, T value, int line, Combine combine) {
  T total = value;
  for (unsigned rest = warp_match(line, mask, 0).all; rest != 0; rest &= rest - 1) {
    const T other = shuffle(mask, value, __builtin_ctz(rest), warpSize, line);
    if (__builtin_ctz(rest) != own_lane()) total = combine(total, other);
  }
  return total;
}

}  // namespace wavebench::gpu::host

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): CUDA chose these names.
template <class T>
__forceinline__ T __shfl_sync(unsigned mask, T value, int lane, int width = warpSize,
                              int line = __builtin_LINE()) {
  return wavebench::gpu::host::shuffle(mask, value, lane & (width - 1), width, line);
}

template <class T>
__forceinline__ T __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = warpSize,
                                 int line = __builtin_LINE()) {
  const std::int64_t place = wavebench::gpu::host::own_lane() % width;
  return wavebench::gpu::host::shuffle(mask, value, place - delta % warpSize, width, line);
}

template <class T>
__forceinline__ T __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = warpSize,
                                   int line = __builtin_LINE()) {
  const std::int64_t place = wavebench::gpu::host::own_lane() % width;
  return wavebench::gpu::host::shuffle(mask, value, place + delta % warpSize, width, line);
}

/// Alone of the four, this reaches into earlier groups of `width` lanes.
template <class T>
__forceinline__ T __shfl_xor_sync(unsigned mask, T value, int flipped, int width = warpSize,
                                  int line = __builtin_LINE()) {
  const int lane = wavebench::gpu::host::own_lane();
  const int source = (lane ^ flipped) & (warpSize - 1);
  return wavebench::gpu::host::shuffle(mask, value, source / width > lane / width ? lane : source, warpSize,
                                       line);
}

__forceinline__ unsigned __activemask(int line = __builtin_LINE()) {
  return wavebench::gpu::host::active_lanes(line);
}

__forceinline__ unsigned __ballot_sync(unsigned mask, int predicate, int line = __builtin_LINE()) {
  const auto match = wavebench::gpu::host::warp_match(line, mask, predicate != 0);
  return predicate != 0 ? match.same : match.all & ~match.same;
}

__forceinline__ int __any_sync(unsigned mask, int predicate, int line = __builtin_LINE()) {
  return __ballot_sync(mask, predicate, line) != 0;
}

__forceinline__ int __all_sync(unsigned mask, int predicate, int line = __builtin_LINE()) {
  return __ballot_sync(mask, predicate == 0, line) == 0;
}

template <class T>
__forceinline__ unsigned __match_any_sync(unsigned mask, T value, int line = __builtin_LINE()) {
  return wavebench::gpu::host::warp_match(line, mask, wavebench::gpu::host::bits_of(value)).same;
}

template <class T>
__forceinline__ unsigned __match_all_sync(unsigned mask, T value, int* are_equal,
                                          int line = __builtin_LINE()) {
  const auto match = wavebench::gpu::host::warp_match(line, mask, wavebench::gpu::host::bits_of(value));
  *are_equal = match.same == match.all;
  return match.same == match.all ? mask : 0;
}

__forceinline__ int __uni_sync(unsigned mask, int predicate, int line = __builtin_LINE()) {
  int are_equal = 0;
  __match_all_sync(mask, predicate != 0, &are_equal, line);
  return are_equal;
}

#define WAVEBENCH_REDUCTION(name, result)                                                         \
  template <class T>                                                                              \
  T __reduce_##name##_sync(unsigned mask, T value, int line = __builtin_LINE()) {                 \
    return wavebench::gpu::host::reduce_warp(mask, value, line, [](T a, T b) { return result; }); \
  }
WAVEBENCH_REDUCTION(add, a + b)
WAVEBENCH_REDUCTION(min, a < b ? a : b)
WAVEBENCH_REDUCTION(max, a < b ? b : a)
WAVEBENCH_REDUCTION(and, (a & b))
WAVEBENCH_REDUCTION(or, a | b)
WAVEBENCH_REDUCTION(xor, a ^ b)
#undef WAVEBENCH_REDUCTION
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)
