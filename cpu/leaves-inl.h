// The leaves of the inverse transform that block_fft-inl.h describes, for each kind of Product. A leaf is a
// square of W cells. Its cell j holds frequencies from one W-th of the spectrum, which we call a share.
#if defined(WAVEBENCH_CPU_LEAVES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WAVEBENCH_CPU_LEAVES_INL_H_
#undef WAVEBENCH_CPU_LEAVES_INL_H_
#else
#define WAVEBENCH_CPU_LEAVES_INL_H_
#endif

#include <type_traits>

#include "cpu/butterfly-inl.h"
#include "cpu/held_block-inl.h"
#include "cpu/kernels.h"
#include "cpu/modulus-inl.h"

HWY_BEFORE_NAMESPACE();
namespace wavebench::cpu::HWY_NAMESPACE {

template <class T>
HWY_INLINE Cell<T> add_product(const Cell<T>& total, const Cell<T>& a, const Cell<T>& b) {
  return {hn::NegMulAdd(a.im, b.im, hn::MulAdd(a.re, b.re, total.re)),
          hn::MulAdd(a.im, b.re, hn::MulAdd(a.re, b.im, total.im))};
}

template <class T>
HWY_INLINE void apply_leaf_twiddles(const T* twiddles, Cell<T>* x) {
  WAVEBENCH_UNROLL
  for (int l = 1; l < lanes<T>; ++l) x[l] = product(x[l], load_cell(twiddles + l * cell_size<T>));
}

/// Inputs of dft: the products of two runs of cells.
template <class T>
struct DenseInputs {
  HWY_INLINE DenseInputs(const Product<T>& from, std::int64_t at)
      : a(from.signal + at), b(from.mask + at), upcoming(from.upcoming + at / fetch_steps) {}

  HWY_INLINE Cell<T> operator()(int j) const {
    return product(load_cell(a + j * cell_size<T>), load_cell(b + j * cell_size<T>));
  }

  /// Asks for input j of the next leaf, when the arithmetic reaches `cell`.
  HWY_INLINE void prefetch(int j, Cell<T>& cell) {
    keep_together(a, cell.re);
    keep_together(b, cell.im);
    prefetch_cell(a + (lanes<T> + j) * cell_size<T>);
    prefetch_cell(b + (lanes<T> + j) * cell_size<T>);
    if (j % fetch_steps != 0) return;
    keep_together(upcoming, cell.re);
    prefetch_cell(upcoming + j / fetch_steps * cell_size<T>);
  }

  const T* a;
  const T* b;
  const T* upcoming;
};

/// Inputs of dft: for each cell, the sum of the products in the slabs that the mask has.
template <class T>
struct FoldedInputs {
  HWY_INLINE FoldedInputs(const Product<T>& from, std::int64_t at)
      : signal(from.signal + at * from.signal_slabs), mask(from.mask + at * from.parts), source(from) {}

  HWY_INLINE Cell<T> operator()(int j) const {
    const T* a = signal + j * source.signal_slabs * cell_size<T>;
    const T* b = mask + j * source.parts * cell_size<T>;
    Cell<T> total = product(load_cell(a + source.places[0] * cell_size<T>), load_cell(b));
    for (std::int64_t i = 1; i < source.parts; ++i) {
      total =
          add_product(total, load_cell(a + source.places[i] * cell_size<T>), load_cell(b + i * cell_size<T>));
    }
    return total;
  }

  HWY_INLINE void prefetch(int /*j*/, Cell<T>& /*cell*/) const {}

  const T* signal;
  const T* mask;
  const Product<T>& source;
};

/// A leaf whose products may lie in any share.
template <class Inputs>
struct WideLeaf {
  /// Inputs of the second dft. It loads nothing, so the next leaf's spectra are fetched meanwhile.
  template <class T>
  struct Transposed {
    HWY_INLINE Cell<T> operator()(int j) const {
      Cell<T> cell = cells[j];
      spectra.prefetch(j, cell);
      return cell;
    }

    const Cell<T>* cells;
    Inputs& spectra;
  };

  template <class T>
  static HWY_INLINE void make(const Product<T>& from, std::int64_t at, Cell<T>* y) {
    Cell<T> x[lanes<T>];
    Inputs inputs(from, at);
    dft<lanes<T>>(inputs, x);
    apply_leaf_twiddles(from.twiddles + at, x);
    transpose(x);
    dft<lanes<T>>(Transposed<T>{x, inputs}, y);
  }
};

/// A leaf whose products lie in one or two shares. The sum over shares is then no transform, and each
/// product goes straight to all lanes of a cell, so nothing is transposed.
template <int Shares>
struct NarrowLeaf {
  template <class T>
  struct Inputs {
    HWY_INLINE Cell<T> in_all_lanes(int share, int lane) const {
      const T* value = products + share * cell_size<T> + lane;
      return {in_register(splat(value[0])), in_register(splat(value[lanes<T>]))};
    }

    HWY_INLINE Cell<T> operator()(int i) const {
      Cell<T> total = in_all_lanes(0, i);
      if constexpr (Shares == 2) total = add_product(total, in_all_lanes(1, i), load_cell(second_turn));
      return product(total, load_cell(twiddles + i * cell_size<T>));
    }

    const T* products;
    const T* twiddles;
    const T* second_turn;
  };

  template <class T>
  static HWY_INLINE void make(const Product<T>& from, std::int64_t at, Cell<T>* y) {
    alignas(cache_line_bytes) T products[Shares * cell_size<T>];
    const T* mask = from.mask + at / lanes<T> * Shares;
    WAVEBENCH_UNROLL
    for (int i = 0; i < Shares; ++i) {
      const T* signal = from.signal + at + from.places[i] * cell_size<T>;
      store_cell(product(load_cell(signal), load_cell(mask + i * cell_size<T>)), products + i * cell_size<T>);
    }
    dft<lanes<T>>(Inputs<T>{in_memory(products), from.twiddles + at, from.second_turn}, y);
  }
};

/// Makes the `cells` from the spectra's value `first` on. `earlier` is what the work area holds, as in
/// held_block-inl.h.
template <class Leaf, class T, class Held>
HWY_NOINLINE void leaves_of(Product<T> from, std::int64_t first, T* HWY_RESTRICT work, std::int64_t cells,
                            Held earlier) {
  for (std::int64_t at = 0; at < cells * cell_size<T>; at += lanes<T> * cell_size<T>) {
    earlier.from(at / 2).stream_leaf(work + at);
    Cell<T> y[lanes<T>];
    Leaf::make(from, first + at, y);
    WAVEBENCH_UNROLL
    for (int j = 0; j < lanes<T>; ++j) store_cell(y[j], work + at + j * cell_size<T>);
  }
}

template <class T, class Held>
HWY_INLINE void inverse_leaves(const Product<T>& from, std::int64_t at, T* work, std::int64_t cells,
                               const Held& held) {
  const auto earlier = held.from(at / 2);
  if constexpr (std::is_same_v<Held, NothingHeld>) {
    if (from.kind == ProductKind::folded)
      return leaves_of<WideLeaf<FoldedInputs<T>>>(from, at, work, cells, earlier);
  }
  if (from.kind == ProductKind::dense)
    return leaves_of<WideLeaf<DenseInputs<T>>>(from, at, work, cells, earlier);
  if (from.parts == 1) return leaves_of<NarrowLeaf<1>>(from, at, work, cells, earlier);
  leaves_of<NarrowLeaf<2>>(from, at, work, cells, earlier);
}

template <class T>
HWY_NOINLINE void forward_leaves(const T* HWY_RESTRICT work, const T* HWY_RESTRICT twiddles,
                                 T* HWY_RESTRICT spectrum, std::int64_t cells) {
  constexpr int count = lanes<T>;
  for (std::int64_t at = 0; at < cells * cell_size<T>; at += count * cell_size<T>) {
    Cell<T> x[count];
    WAVEBENCH_UNROLL
    for (int j = 0; j < count; ++j) x[j] = load_cell(work + at + j * cell_size<T>);
    transposed_dft<count>(x);
    transpose(x);
    apply_leaf_twiddles(twiddles + at, x);
    transposed_dft<count>(x);
    WAVEBENCH_UNROLL
    for (int j = 0; j < count; ++j) store_cell<T>({x[j].im, x[j].re}, spectrum + at + j * cell_size<T>);
  }
}

template <class T>
void add_powers(const T* cells, std::int64_t count, std::int64_t period, T scale, T* totals) {
  const Tag<T> d;
  for (std::int64_t i = 0; i < count; ++i) {
    const Cell<T> z = load_cell(cells + i * cell_size<T>);
    T* total = totals + (i & (period - 1)) * lanes<T>;
    const Vector<T> added = power<T>({hn::Mul(z.re, splat(scale)), hn::Mul(z.im, splat(scale))});
    hn::StoreU(hn::Add(hn::LoadU(d, total), added), d, total);
  }
}

}  // namespace wavebench::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
