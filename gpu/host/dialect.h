// The built-in kernels' dialect for the host layer. Spans check their own bounds, which is several times
// faster than the instrumentation that plain CUDA gets. gpu/cuda/dialect.cuh documents each name.
#pragma once

#include <chrono>
#include <cstdint>
#include <type_traits>

#include "gpu/device_span.h"
#include "gpu/host/cuda/device_launch_parameters.h"
#include "gpu/kernels/kernel_list.h"

#define WAVEBENCH_UNROLL _Pragma("GCC unroll 32")

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WAVEBENCH_KERNEL(name, body, max_threads, min_blocks, ...)                                     \
  static void wavebench_##name(const void* arguments) {                                                \
    body(__VA_ARGS__(*static_cast<const __VA_ARGS__*>(arguments)));                                    \
  }                                                                                                    \
  static ::wavebench::gpu::KernelCode name() {                                                         \
    return {&typeid(__VA_ARGS__), #name, max_threads, reinterpret_cast<void (*)()>(wavebench_##name)}; \
  }
// NOLINTEND(bugprone-macro-parentheses)

namespace wavebench::gpu {
inline namespace host_dialect {

using ThisBuild = HostBuild;

template <class T>
__forceinline__ T* checked_element(const char* memory, T* data, std::int64_t index, std::int64_t size) {
  if (static_cast<std::uint64_t>(index) >= static_cast<std::uint64_t>(size)) {
    host::fail_overrun(memory, index, size);
  }
  return data + index;
}

template <class To, class From>
__forceinline__ To* checked_cast(From* data) {
  if (reinterpret_cast<std::uintptr_t>(data) % alignof(To) != 0) host::fail_alignment(alignof(To));
  return reinterpret_cast<To*>(data);
}

template <class T>
__forceinline__ std::remove_const_t<T> load(DeviceSpan<T> span, std::int64_t index) {
  const T* element = checked_element("global", span.data, index, span.size);
  if constexpr (!std::is_const_v<T>) host::check_read(element, sizeof(T));
  return *element;
}

template <class T>
__forceinline__ void store(DeviceSpan<T> span, std::int64_t index, std::type_identity_t<T> value) {
  T* element = checked_element("global", span.data, index, span.size);
  host::check_write(element, sizeof(T));
  *element = value;
}

template <class T>
__forceinline__ void store_streaming(DeviceSpan<T> span, std::int64_t index, std::type_identity_t<T> value) {
  store(span, index, value);
}

inline std::int64_t device_nanoseconds() {
  return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::nanoseconds(1);
}

template <class To, class From>
__forceinline__ DeviceSpan<To> view_as(DeviceSpan<From> span) {
  return {checked_cast<To>(span.data), span.size / std::int64_t{sizeof(To) / sizeof(From)}};
}

template <class T>
struct SharedSpan {
  T* data;
  int size;

  __forceinline__ T& operator[](int index) const { return *checked_element("shared", data, index, size); }
  __forceinline__ SharedSpan from(int offset) const {
    return {data + offset, offset < 0 || offset > size ? 0 : size - offset};
  }
  __forceinline__ SharedSpan first(int count) const { return {data, count < size ? count : size}; }
  template <class To>
  __forceinline__ SharedSpan<To> as() const {
    return {checked_cast<To>(data), static_cast<int>(size * sizeof(T) / sizeof(To))};
  }
};

template <class T>
__forceinline__ SharedSpan<T> shared_memory() {
  const host::DynamicShared shared = host::dynamic_shared();
  return {reinterpret_cast<T*>(shared.data), shared.bytes / int{sizeof(T)}};
}

}  // namespace host_dialect
}  // namespace wavebench::gpu
