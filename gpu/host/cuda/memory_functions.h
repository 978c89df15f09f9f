// CUDA's atomics, fences and cache hints. One thread runs at a time, so an atomic only has to say that it is
// one.
#pragma once

#include <type_traits>

#include "gpu/host/cuda/device_launch_parameters.h"

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): CUDA chose these names.
#define WAVEBENCH_SCOPED_ATOMIC(name, result, ...)  \
  template <class T>                                \
  __forceinline__ T name(T* address, __VA_ARGS__) { \
    wavebench::gpu::host::set_atomic(true);         \
    const T old = *address;                         \
    *address = result;                              \
    wavebench::gpu::host::set_atomic(false);        \
    return old;                                     \
  }

#define WAVEBENCH_ATOMIC(name, result, ...)                                                               \
  WAVEBENCH_SCOPED_ATOMIC(name, result, __VA_ARGS__ __VA_OPT__(, ) std::type_identity_t<T> value)         \
  WAVEBENCH_SCOPED_ATOMIC(name##_block, result, __VA_ARGS__ __VA_OPT__(, ) std::type_identity_t<T> value) \
  WAVEBENCH_SCOPED_ATOMIC(name##_system, result, __VA_ARGS__ __VA_OPT__(, ) std::type_identity_t<T> value)

WAVEBENCH_ATOMIC(atomicAdd, old + value, )
WAVEBENCH_ATOMIC(atomicSub, old - value, )
WAVEBENCH_ATOMIC(atomicExch, value, )
WAVEBENCH_ATOMIC(atomicMin, value < old ? value : old, )
WAVEBENCH_ATOMIC(atomicMax, value > old ? value : old, )
WAVEBENCH_ATOMIC(atomicInc, old >= value ? 0 : old + 1, )
WAVEBENCH_ATOMIC(atomicDec, old == 0 || old > value ? value : old - 1, )
WAVEBENCH_ATOMIC(atomicAnd, (old & value), )
WAVEBENCH_ATOMIC(atomicOr, old | value, )
WAVEBENCH_ATOMIC(atomicXor, old ^ value, )
WAVEBENCH_ATOMIC(atomicCAS, old == expected ? value : old, std::type_identity_t<T> expected)
#undef WAVEBENCH_ATOMIC
#undef WAVEBENCH_SCOPED_ATOMIC

__forceinline__ void __threadfence() { wavebench::gpu::host::fence_block(); }
__forceinline__ void __threadfence_system() { wavebench::gpu::host::fence_block(); }
__forceinline__ void __threadfence_block() {}

#define WAVEBENCH_LOAD(name)                 \
  template <class T>                         \
  __forceinline__ T name(const T* address) { \
    return *address;                         \
  }
#define WAVEBENCH_STORE(name)                                            \
  template <class T>                                                     \
  __forceinline__ void name(T* address, std::type_identity_t<T> value) { \
    *address = value;                                                    \
  }

WAVEBENCH_LOAD(__ldg)
WAVEBENCH_LOAD(__ldca)
WAVEBENCH_LOAD(__ldcg)
WAVEBENCH_LOAD(__ldcs)
WAVEBENCH_LOAD(__ldlu)
WAVEBENCH_LOAD(__ldcv)
WAVEBENCH_STORE(__stwb)
WAVEBENCH_STORE(__stcg)
WAVEBENCH_STORE(__stcs)
WAVEBENCH_STORE(__stwt)
#undef WAVEBENCH_LOAD
#undef WAVEBENCH_STORE

[[noreturn]] __forceinline__ void __trap() { wavebench::gpu::host::fail_trap(); }
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)
