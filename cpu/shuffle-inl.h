// Moving values between lanes: transposing a square of vectors, and interleaving real and imaginary parts.
#if defined(WAVEBENCH_CPU_SHUFFLE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WAVEBENCH_CPU_SHUFFLE_INL_H_
#undef WAVEBENCH_CPU_SHUFFLE_INL_H_
#else
#define WAVEBENCH_CPU_SHUFFLE_INL_H_
#endif

#include <array>

#include "cpu/cell-inl.h"

HWY_BEFORE_NAMESPACE();
namespace wavebench::cpu::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR

template <class T>
HWY_INLINE void transpose(Cell<T>* /*cells*/) {}

template <class T>
HWY_INLINE Cell<T> interleaved(const Cell<T>& cell) {
  return cell;
}

#else

/// Two 128-bit blocks of each vector, chosen by two bits each. Only AVX-512 has four, and Highway lacks this
/// instruction.
template <int Choice, class V>
HWY_INLINE V pick_blocks(V low, V high) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  if constexpr (sizeof(hn::TFromV<V>) == 4) {
    return V{_mm512_shuffle_f32x4(low.raw, high.raw, Choice)};
  } else {
    return V{_mm512_shuffle_f64x2(low.raw, high.raw, Choice)};
  }
#else
  static_assert(sizeof(low) + sizeof(high) == 0, "no other target has four blocks");
#endif
}

/// Ways to exchange half the lanes of two vectors in one instruction each.
enum class Exchange { halves, even_odd_blocks, within_blocks };

template <Exchange How, int Distance, class T>
HWY_INLINE void exchange(Vector<T>* v) {
  const Tag<T> d;
  WAVEBENCH_UNROLL
  for (int i = 0; i < lanes<T>; ++i) {
    if ((i & Distance) != 0) continue;
    const Vector<T> low = v[i];
    const Vector<T> high = v[i + Distance];
    if constexpr (How == Exchange::halves) {
      v[i] = hn::ConcatLowerLower(d, high, low);
      v[i + Distance] = hn::ConcatUpperUpper(d, high, low);
    } else if constexpr (How == Exchange::even_odd_blocks) {
      v[i] = pick_blocks<0x88>(low, high);
      v[i + Distance] = pick_blocks<0xdd>(low, high);
    } else {
      v[i] = hn::InterleaveLower(d, low, high);
      v[i + Distance] = hn::InterleaveUpper(d, low, high);
    }
  }
}

/// Transposes one part (re or im) of a square of cells. Each exchange trades a bit of the vector's number for
/// a bit of the lane's: first those that cross 128-bit blocks, then those within.
template <class T>
HWY_INLINE void transpose_part(Cell<T>* cells, Vector<T> Cell<T>::*part) {
  constexpr int count = lanes<T>;
  constexpr int blocks = count * sizeof(T) / 16;
  Vector<T> v[count];
  WAVEBENCH_UNROLL
  for (int i = 0; i < count; ++i) v[i] = cells[i].*part;
  if constexpr (blocks == 2) exchange<Exchange::halves, count / 2, T>(v);
  if constexpr (blocks == 4) {
    exchange<Exchange::even_odd_blocks, count / 4, T>(v);
    exchange<Exchange::even_odd_blocks, count / 2, T>(v);
  }
  if constexpr (sizeof(T) == 4) exchange<Exchange::within_blocks, 2, T>(v);
  exchange<Exchange::within_blocks, 1, T>(v);
  WAVEBENCH_UNROLL
  for (int i = 0; i < count; ++i) cells[i].*part = v[i];
}

/// Lane j of cell i trades places with lane i of cell j.
template <class T>
HWY_INLINE void transpose(Cell<T>* cells) {
  transpose_part(cells, &Cell<T>::re);
  transpose_part(cells, &Cell<T>::im);
}

/// The lane order after which interleaving within 128-bit blocks interleaves the whole vector.
template <class T>
inline constexpr auto interleaving_order = [] {
  constexpr int half_block = 8 / sizeof(T);
  std::array<hwy::MakeSigned<T>, lanes<T> > order{};
  for (int i = 0; i < lanes<T>; ++i) {
    const int piece = i / half_block;
    order[i] = (piece % 2) * (lanes<T> / 2) + (piece / 2) * half_block + i % half_block;
  }
  return order;
}();

/// The cell's numbers as (re, im) pairs: the first half of them in `re`, the second in `im`.
template <class T>
HWY_INLINE Cell<T> interleaved(Cell<T> cell) {
  const Tag<T> d;
  if constexpr (lanes<T> * sizeof(T) > 16) {
    const auto order = hn::SetTableIndices(d, interleaving_order<T>.data());
    cell = {hn::TableLookupLanes(cell.re, order), hn::TableLookupLanes(cell.im, order)};
  }
  return {hn::InterleaveLower(d, cell.re, cell.im), hn::InterleaveUpper(d, cell.re, cell.im)};
}

#endif

}  // namespace wavebench::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
