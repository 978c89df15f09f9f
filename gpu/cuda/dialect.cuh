// What kernels use beyond CUDA C++ itself. gpu/host/dialect.h defines the same names for the CPU.
#pragma once

#include <cstdint>
#include <type_traits>

#include "gpu/device_span.h"
#include "gpu/kernels/kernel_list.h"

/// Unrolls the loop that follows, so that the arrays it indexes can stay in registers.
#define WAVEBENCH_UNROLL _Pragma("unroll")

/// Defines the kernel wavebench_NAME, which calls `body` with the type given last, and NAME(), which returns
/// its KernelCode. The compiler leaves registers for `min_blocks` blocks on a multiprocessor.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define WAVEBENCH_KERNEL(name, body, max_threads, min_blocks, ...)                                     \
  extern "C" __global__ void __launch_bounds__(max_threads, min_blocks)                                \
      wavebench_##name(const __VA_ARGS__ arguments) {                                                  \
    body(arguments);                                                                                   \
  }                                                                                                    \
  static ::wavebench::gpu::KernelCode name() {                                                         \
    return {&typeid(__VA_ARGS__), #name, max_threads, reinterpret_cast<void (*)()>(wavebench_##name)}; \
  }
// NOLINTEND(bugprone-macro-parentheses)

namespace wavebench::gpu {
inline namespace cuda_dialect {

using ThisBuild = CudaBuild;

template <class T>
__device__ __forceinline__ std::remove_const_t<T> load(DeviceSpan<T> span, std::int64_t index) {
  return span.data[index];
}

template <class T>
__device__ __forceinline__ void store(DeviceSpan<T> span, std::int64_t index, std::type_identity_t<T> value) {
  span.data[index] = value;
}

/// A store of what will not be read again soon, and so should be the first to leave L2.
template <class T>
__device__ __forceinline__ void store_streaming(DeviceSpan<T> span, std::int64_t index,
                                                std::type_identity_t<T> value) {
  if constexpr (std::is_arithmetic_v<T>) {
    __stcs(span.data + index, value);
  } else {
    using Pair = std::conditional_t<sizeof(T) == sizeof(float2), float2, double2>;
    __stcs(reinterpret_cast<Pair*>(span.data + index), Pair{value.re, value.im});
  }
}

/// The device's clock, which may advance in steps of a microsecond or more.
__device__ __forceinline__ std::int64_t device_nanoseconds() {
  std::int64_t now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

/// The same memory as wider elements, for which it must be aligned.
template <class To, class From>
__device__ __forceinline__ DeviceSpan<To> view_as(DeviceSpan<From> span) {
  return {reinterpret_cast<To*>(span.data), span.size / std::int64_t{sizeof(To) / sizeof(From)}};
}

/// An array in shared memory. Only the host layer knows its size.
template <class T>
struct SharedSpan {
  T* data;

  __device__ __forceinline__ T& operator[](int index) const { return data[index]; }
  __device__ __forceinline__ SharedSpan from(int offset) const { return {data + offset}; }
  __device__ __forceinline__ SharedSpan first(int /*count*/) const { return *this; }
  template <class To>
  __device__ __forceinline__ SharedSpan<To> as() const {
    return {reinterpret_cast<To*>(data)};
  }
};

/// The launch's dynamic shared memory. Kernels have no other, since the host layer could not poison it.
template <class T>
__device__ __forceinline__ SharedSpan<T> shared_memory() {
  extern __shared__ float4 dynamic_shared[];
  return {reinterpret_cast<T*>(dynamic_shared)};
}

}  // namespace cuda_dialect
}  // namespace wavebench::gpu
