// How a kernel's reads and writes reach the checker. A user's CUDA files are compiled with the
// instrumentation of -fsanitize=thread,alignment, which puts a call before each access.
// cmake/link-host-module renames those calls, and memcpy and its kin, to the functions here, so no
// sanitizer's library is involved.
#include <cstring>

#include "gpu/host/host_device.h"
#include "gpu/host/kernel_calls.h"
#include "gpu/host/module_map.h"
#include "gpu/host/running_grid.h"

namespace wavebench::gpu::host {
namespace {

/// The code round the kernels is instrumented too. It cannot reach the device's memory.
void check_host_access(const void* address, const void* site) {
  const HostMemory::Lock memory;
  const auto place = reinterpret_cast<std::uintptr_t>(address);
  Region* region = memory->near(place);
  if (region == nullptr || region->kind == Region::Kind::pinned || !region->holds(place, 1)) return;
  region->is_used_by_host = true;
  if (region->kind == Region::Kind::variable && !region->is_used_by_device) return;
  HostDevice::current()->fail("host code used " + region->name + at_source_line(site) +
                              ", which is on the device: only a kernel or a copy can reach it");
}

template <bool is_write>
[[gnu::noinline]] void check_in_full(const void* address, std::size_t bytes, const void* site) {
  if (bytes == 0) return;
  AccessChecker* checker = RunningChecker::get();
  if (checker == nullptr) return check_host_access(address, site);
  const AccessChecker::Access access{reinterpret_cast<std::uintptr_t>(address), bytes, site};
  if (!(is_write ? checker->write(access) : checker->read(access))) fail_access();
}

template <bool is_write>
[[gnu::always_inline]] inline void check(const void* address, std::size_t bytes, const void* site) {
  AccessChecker* checker = RunningChecker::get();
  if (is_write || checker == nullptr ||
      !checker->is_plainly_sound({reinterpret_cast<std::uintptr_t>(address), bytes, site})) {
    check_in_full<is_write>(address, bytes, site);
  }
}

}  // namespace

void check_read(const void* address, std::size_t bytes) {
  check<false>(address, bytes, __builtin_return_address(0));
}
void check_write(const void* address, std::size_t bytes) {
  check<true>(address, bytes, __builtin_return_address(0));
}
void set_atomic(bool is_atomic) { RunningChecker::get()->set_atomic(is_atomic); }
void fence_block() { RunningChecker::get()->fence_block(); }

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WAVEBENCH_ACCESS_HOOK(name, is_write, bytes)              \
  void wavebench_hook_##name##bytes(void* address) {              \
    check<is_write>(address, bytes, __builtin_return_address(0)); \
  }

#define WAVEBENCH_ACCESS_HOOKS(bytes)                 \
  WAVEBENCH_ACCESS_HOOK(read, false, bytes)           \
  WAVEBENCH_ACCESS_HOOK(write, true, bytes)           \
  WAVEBENCH_ACCESS_HOOK(unaligned_read, false, bytes) \
  WAVEBENCH_ACCESS_HOOK(unaligned_write, true, bytes)

// The host code's own atomics, such as a shared_ptr's count. GCC leaves it to the hook to carry them out.
#define WAVEBENCH_UPDATE_HOOK(bits, name, builtin)                                      \
  std::uint##bits##_t wavebench_hook_atomic##bits##_##name(std::uint##bits##_t* at,     \
                                                           std::uint##bits##_t value) { \
    return builtin(at, value, __ATOMIC_SEQ_CST);                                        \
  }

#define WAVEBENCH_SWAP_HOOK(bits, strength)                                                             \
  bool wavebench_hook_atomic##bits##_compare_exchange_##strength(                                       \
      std::uint##bits##_t* at, std::uint##bits##_t* expected, std::uint##bits##_t value) {              \
    return __atomic_compare_exchange_n(at, expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST); \
  }

#define WAVEBENCH_ATOMIC_HOOKS(bits)                                                      \
  std::uint##bits##_t wavebench_hook_atomic##bits##_load(const std::uint##bits##_t* at) { \
    return __atomic_load_n(at, __ATOMIC_SEQ_CST);                                         \
  }                                                                                       \
  WAVEBENCH_UPDATE_HOOK(bits, store, __atomic_exchange_n)                                 \
  WAVEBENCH_UPDATE_HOOK(bits, exchange, __atomic_exchange_n)                              \
  WAVEBENCH_UPDATE_HOOK(bits, fetch_add, __atomic_fetch_add)                              \
  WAVEBENCH_UPDATE_HOOK(bits, fetch_sub, __atomic_fetch_sub)                              \
  WAVEBENCH_UPDATE_HOOK(bits, fetch_and, __atomic_fetch_and)                              \
  WAVEBENCH_UPDATE_HOOK(bits, fetch_or, __atomic_fetch_or)                                \
  WAVEBENCH_UPDATE_HOOK(bits, fetch_xor, __atomic_fetch_xor)                              \
  WAVEBENCH_SWAP_HOOK(bits, strong)                                                       \
  WAVEBENCH_SWAP_HOOK(bits, weak)
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {

WAVEBENCH_ACCESS_HOOKS(1)
WAVEBENCH_ACCESS_HOOKS(2)
WAVEBENCH_ACCESS_HOOKS(4)
WAVEBENCH_ACCESS_HOOKS(8)
WAVEBENCH_ACCESS_HOOKS(16)
WAVEBENCH_ATOMIC_HOOKS(8)
WAVEBENCH_ATOMIC_HOOKS(16)
WAVEBENCH_ATOMIC_HOOKS(32)
WAVEBENCH_ATOMIC_HOOKS(64)

void wavebench_hook_atomic_thread_fence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void wavebench_hook_init() {}
void wavebench_hook_vptr_read() {}
void wavebench_hook_vptr_update() {}

void wavebench_hook_read_range(void* address, std::size_t bytes) {
  check<false>(address, bytes, __builtin_return_address(0));
}

void wavebench_hook_write_range(void* address, std::size_t bytes) {
  check<true>(address, bytes, __builtin_return_address(0));
}

void* wavebench_hook_memmove(void* to, const void* from, std::size_t bytes) {
  check<false>(from, bytes, __builtin_return_address(0));
  check<true>(to, bytes, __builtin_return_address(0));
  return std::memmove(to, from, bytes);
}
[[gnu::alias("wavebench_hook_memmove")]] void* wavebench_hook_memcpy(void* to, const void* from,
                                                                     std::size_t bytes);

void* wavebench_hook_memset(void* to, int byte, std::size_t bytes) {
  check<true>(to, bytes, __builtin_return_address(0));
  return std::memset(to, byte, bytes);
}

/// What the compiler passes of a misaligned access.
struct TypeMismatch {
  const char* file;
  std::uint32_t line, column;
  const void* type;
  unsigned char log_alignment;
};

void wavebench_hook_handle_type_mismatch_v1(const TypeMismatch* mismatch) {
  if (RunningChecker::get() != nullptr)
    fail_alignment(std::size_t{1} << mismatch->log_alignment, __builtin_return_address(0));
}

}  // extern "C"

}  // namespace wavebench::gpu::host
