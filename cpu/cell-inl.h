// A cell is one vector of complex numbers: in memory, a vector of real parts and then one of imaginary parts.
// Highway includes this file once for each target.
#if defined(WAVEBENCH_CPU_CELL_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WAVEBENCH_CPU_CELL_INL_H_
#undef WAVEBENCH_CPU_CELL_INL_H_
#else
#define WAVEBENCH_CPU_CELL_INL_H_
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <cstdint>

#include "cpu/kernels.h"

// Loops over arrays of vectors must vanish, or the arrays would live in memory.
#define WAVEBENCH_UNROLL _Pragma("GCC unroll 16")

HWY_BEFORE_NAMESPACE();
namespace wavebench::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Tag = hn::CappedTag<T, 64 / sizeof(T)>;
template <class T>
using Vector = hn::Vec<Tag<T>>;
template <class T>
inline constexpr std::int64_t lanes = static_cast<std::int64_t>(hn::MaxLanes(Tag<T>()));
template <class T>
inline constexpr std::int64_t cell_size = 2 * lanes<T>;

template <class T>
struct Cell {
  Vector<T> re;
  Vector<T> im;
};

/// Hides where a vector came from. GCC otherwise loads it again for each use, which doubles a butterfly's
/// loads.
template <class V>
HWY_INLINE V in_register(V vector) {
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
  asm("" : "+v"(vector.raw));
#endif
  return vector;
}

/// Hides how an address or index was made. GCC otherwise keeps one for each row of a pass, which takes more
/// registers than there are.
template <class T>
HWY_INLINE T opaque(T place) {
  asm("" : "+r"(place));
  return place;
}

/// Keeps the uses of an address beside those of a vector. GCC otherwise gathers prefetches into one burst,
/// which stalls as the loads would have.
template <class T, class V>
HWY_INLINE void keep_together([[maybe_unused]] const T*& address, [[maybe_unused]] V& vector) {
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
  asm volatile("" : "+r"(address), "+v"(vector.raw));
#endif
}

/// Hides what an array holds. The compiler otherwise picks lanes out of the vector that was stored there,
/// with shuffles that cost more than loads.
template <class T>
HWY_INLINE const T* in_memory(const T* values) {
  asm("" : "+r"(values) : : "memory");
  return values;
}

template <class T>
HWY_INLINE Vector<T> splat(T value) {
  return hn::Set(Tag<T>(), value);
}

template <class T>
HWY_INLINE Cell<T> load_cell(const T* from) {
  return {in_register(hn::Load(Tag<T>(), from)), in_register(hn::Load(Tag<T>(), from + lanes<T>))};
}

/// An aligned store that bypasses the caches. Clang takes the intrinsic as a hint, and often drops it.
template <class T>
HWY_INLINE void stream(Vector<T> values, T* to) {
#if HWY_ARCH_X86 && HWY_COMPILER_CLANG && HWY_TARGET <= HWY_AVX2
  asm("vmovntps %1, %0" : "=m"(*reinterpret_cast<T(*)[lanes<T>]>(to)) : "v"(values.raw));
#else
  hn::Stream(values, Tag<T>(), to);
#endif
}

template <class T>
HWY_INLINE void prefetch_cell(const T* cell) {
  hwy::Prefetch(cell);
  if constexpr (cell_size<T> * sizeof(T) > cache_line_bytes) hwy::Prefetch(cell + lanes<T>);
}

template <class T>
HWY_INLINE void store_cell(const Cell<T>& cell, T* to) {
  hn::Store(cell.re, Tag<T>(), to);
  hn::Store(cell.im, Tag<T>(), to + lanes<T>);
}

template <class T>
HWY_INLINE Cell<T> sum(const Cell<T>& a, const Cell<T>& b) {
  return {hn::Add(a.re, b.re), hn::Add(a.im, b.im)};
}

template <class T>
HWY_INLINE Cell<T> difference(const Cell<T>& a, const Cell<T>& b) {
  return {hn::Sub(a.re, b.re), hn::Sub(a.im, b.im)};
}

template <class T>
HWY_INLINE Cell<T> product(const Cell<T>& a, const Cell<T>& b) {
  return {hn::NegMulAdd(a.im, b.im, hn::Mul(a.re, b.re)), hn::MulAdd(a.im, b.re, hn::Mul(a.re, b.im))};
}

}  // namespace wavebench::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
