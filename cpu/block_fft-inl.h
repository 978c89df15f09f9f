// The transforms of overlap-save, for blocks of N points on vectors of W lanes.
//
// In time, cell a holds points W a .. W a + W - 1. With L = N / W, and w(M) = exp(2 pi i / M), the inverse is
//
//     y[W a + l] = sum over k < L of w(L)^(k a) * w(N)^(k l) * (sum over j < W of w(W)^(j l) * Y[k + L j])
//
// A leaf takes W values of k, one a lane. It multiplies the two spectra, sums over j, applies w(N)^(k l), and
// transposes, so that lanes become l. What is left is a transform over k that treats all lanes alike, with
// scalar twiddles. The leaf does its first W points while they are in registers, passes do the rest depth
// first, and the last pass stores straight to the output, or leaves the block for the next transform to
// store.
//
// A convolution does not care how a spectrum is ordered, so nothing is ever reordered: the forward transform
// is the same steps transposed, and leaves each frequency where the inverse looks for it. Swapping real and
// imaginary parts on its way in and out reverses the sign of its exponent, so both share one set of twiddles.
#if defined(WAVEBENCH_CPU_BLOCK_FFT_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WAVEBENCH_CPU_BLOCK_FFT_INL_H_
#undef WAVEBENCH_CPU_BLOCK_FFT_INL_H_
#else
#define WAVEBENCH_CPU_BLOCK_FFT_INL_H_
#endif

#include <algorithm>

#include "cpu/leaves-inl.h"

HWY_BEFORE_NAMESPACE();
namespace wavebench::cpu::HWY_NAMESPACE {

template <class T>
HWY_INLINE Cell<T> row_twiddle(const T* twiddles, std::int64_t row) {
  return {in_register(splat(twiddles[2 * row - 2])), in_register(splat(twiddles[2 * row - 1]))};
}

/// Inputs of dft: one column of a pass, times its twiddles. The rows must be asked for in order.
template <class T>
struct ColumnInputs {
  mutable const T* row;
  std::int64_t pitch;
  const T* twiddles;

  HWY_INLINE Cell<T> operator()(int j) const {
    row = opaque(j == 0 ? row : row + pitch);
    // A pass has more rows than the hardware's prefetchers follow.
    prefetch_cell(row + cell_size<T>);
    const Cell<T> cell = load_cell(row);
    return j == 0 ? cell : product(cell, row_twiddle(twiddles, j));
  }
};

struct InversePass {
  template <int Radix, class T>
  static HWY_NOINLINE void run(const FftPass<T>& pass, T* work) {
    const std::int64_t pitch = pass.pitch * cell_size<T>;
    const T* twiddles = pass.twiddles.data();
    for (const T* end = work + pass.columns * cell_size<T>; work != end; work += cell_size<T>) {
      Cell<T> x[Radix];
      dft<Radix>(ColumnInputs<T>{work, pitch, twiddles}, x);
      WAVEBENCH_UNROLL
      for (int row = 0; row < Radix; ++row) store_cell(x[row], work + row * pitch);
      twiddles += std::int64_t{2} * (Radix - 1);
    }
  }
};

struct ForwardPass {
  template <int Radix, class T>
  static HWY_NOINLINE void run(const FftPass<T>& pass, T* work) {
    const std::int64_t pitch = pass.pitch * cell_size<T>;
    const T* twiddles = pass.twiddles.data();
    for (const T* end = work + pass.columns * cell_size<T>; work != end; work += cell_size<T>) {
      Cell<T> x[Radix];
      WAVEBENCH_UNROLL
      for (int row = 0; row < Radix; ++row) x[row] = load_cell(work + row * pitch);
      transposed_dft<Radix>(x);
      store_cell(x[0], work);
      WAVEBENCH_UNROLL
      for (int row = 1; row < Radix; ++row)
        store_cell(product(x[row], row_twiddle(twiddles, row)), work + row * pitch);
      twiddles += std::int64_t{2} * (Radix - 1);
    }
  }
};

/// What the last pass stores: coefficients of either kind, or else magnitudes or powers.
enum class Stored { real, complex, reduced };

/// The last inverse pass. The overlap is at most half a block, so only the upper rows can fall within it.
template <Stored What, bool Streaming>
struct OutputPass {
  template <class T>
  static HWY_INLINE void put(Vector<T> values, T* to) {
    if constexpr (Streaming) {
      stream(values, to);
    } else {
      hn::StoreU(values, Tag<T>(), to);
    }
  }

  template <int Radix, class T>
  static HWY_NOINLINE void run(const FftPass<T>& pass, const T* work, BlockOutput<T> to) {
    T* output = to.values;
    const std::int64_t overlap = to.overlap;
    const std::int64_t pitch = pass.pitch * cell_size<T>;
    const std::int64_t row_points = pass.columns * lanes<T>;
    const T* twiddles = pass.twiddles.data();
    // A streaming store holds one of a few write buffers until its cache line is full, so narrow vectors wait
    // for the columns that complete their line.
    constexpr std::int64_t batch = Streaming ? cache_line_bytes / sizeof(Vector<T>) : 1;
    for (std::int64_t top = -overlap; top < row_points - overlap; top += batch * lanes<T>) {
      Cell<T> x[batch][Radix];
      _Pragma("GCC unroll 2") for (auto& column : x) {
        dft<Radix>(ColumnInputs<T>{work, pitch, twiddles}, column);
        work += cell_size<T>;
        twiddles += std::int64_t{2} * (Radix - 1);
      }
      std::int64_t point = top;
      WAVEBENCH_UNROLL
      for (int row = 0; row < Radix; ++row) {
        point = opaque(row == 0 ? point : point + row_points);
        if (row < Radix / 2 && point < 0) continue;
        if constexpr (What == Stored::complex) {
          for (std::int64_t i = 0; i < batch; ++i) {
            const Cell<T> pairs = interleaved(x[i][row]);
            put(pairs.re, output + 2 * point + i * cell_size<T>);
            put(pairs.im, output + 2 * point + i * cell_size<T> + lanes<T>);
          }
        } else if (What == Stored::reduced && to.is_complex) {
          for (std::int64_t i = 0; i < batch; ++i)
            put(reduced_complex(x[i][row], to.kind), output + point + i * lanes<T>);
        } else {
          const OutputKind kind = What == Stored::real ? OutputKind::coefficients : to.kind;
          T* second_block = output + Radix * row_points - overlap;
          for (std::int64_t i = 0; i < batch; ++i)
            put(reduced_real(x[i][row].re, kind), output + point + i * lanes<T>);
          for (std::int64_t i = 0; i < batch; ++i)
            put(reduced_real(x[i][row].im, kind), second_block + point + i * lanes<T>);
        }
      }
    }
  }
};

template <class Kind, class T, class... Arguments>
HWY_INLINE void run_pass(const FftPass<T>& pass, Arguments... arguments) {
  if (pass.radix == 8) return Kind::template run<8>(pass, arguments...);
  if (pass.radix == 4) return Kind::template run<4>(pass, arguments...);
  return Kind::template run<2>(pass, arguments...);
}

/// Makes the rows that pass `level` joins, from the spectra's values at `at`.
template <class T, class Held>
void inverse_rows(const FftTables<T>& tables, std::size_t level, const Product<T>& from, std::int64_t at,
                  T* work, const Held& earlier) {
  const FftPass<T>& pass = tables.passes[level];
  if (level == 0 && pass.pitch == pass.columns) {
    return inverse_leaves(from, at, work, pass.radix * pass.columns, earlier);
  }
  for (int row = 0; row < pass.radix; ++row) {
    if (level == 0) {
      inverse_leaves(from, at, work, pass.columns, earlier);
    } else {
      inverse_rows(tables, level - 1, from, at, work, earlier);
      run_pass<InversePass>(tables.passes[level - 1], work);
    }
    at += pass.columns * cell_size<T>;
    work += pass.pitch * cell_size<T>;
  }
}

template <Stored What, class T>
HWY_INLINE void run_output_pass(const FftPass<T>& pass, const T* work, BlockOutput<T> output) {
  if (output.streaming) return run_pass<OutputPass<What, true>>(pass, work, output);
  run_pass<OutputPass<What, false>>(pass, work, output);
}

template <class T>
void inverse(const FftTables<T>& tables, const Product<T>& from, T* work, BlockOutput<T> output) {
  inverse_rows(tables, tables.passes.size() - 1, from, 0, work, NothingHeld{});
  const FftPass<T>& last = tables.passes.back();
  if (output.kind != OutputKind::coefficients) return run_output_pass<Stored::reduced>(last, work, output);
  if (output.is_complex) return run_output_pass<Stored::complex>(last, work, output);
  run_output_pass<Stored::real>(last, work, output);
}

template <class T>
void inverse_and_hold(const FftTables<T>& tables, const Product<T>& from, T* work, BlockOutput<T> earlier) {
  const auto make_rows = [&](const auto& held) HWY_ATTR {
    inverse_rows(tables, tables.passes.size() - 1, from, 0, work, held);
  };
  if (earlier.values == nullptr) {
    make_rows(NothingHeld{});
  } else {
    with_held_block(tables, earlier, make_rows);
  }
  run_pass<InversePass>(tables.passes.back(), work);
}

/// Pass `level` and everything after it in the forward direction.
template <class T>
void forward_from(const FftTables<T>& tables, std::size_t level, T* work, std::int64_t at, T* spectrum) {
  const FftPass<T>& pass = tables.passes[level];
  run_pass<ForwardPass>(pass, work);
  for (int row = 0; row < pass.radix; ++row) {
    if (level == 0) {
      forward_leaves(work, tables.leaf_twiddles.data() + at, spectrum + at, pass.columns);
    } else {
      forward_from(tables, level - 1, work, at, spectrum);
    }
    at += pass.columns * cell_size<T>;
    work += pass.pitch * cell_size<T>;
  }
}

template <class T>
HWY_INLINE Vector<T> load_window(const Window<T>& window, std::int64_t at) {
  const Tag<T> d;
  if (at >= window.begin && at + lanes<T> <= window.end)
    return hn::LoadU(d, window.data + (at - window.begin));
  const std::int64_t first = std::max(at, window.begin);
  const std::int64_t end = std::min(at + lanes<T>, window.end);
  if (first >= end) return hn::Zero(d);
  T edge[lanes<T>] = {};
  std::copy_n(window.data + (first - window.begin), end - first, edge + (first - at));
  return hn::LoadU(d, edge);
}

/// Fills one part (re or im) of a row of cells from the window's positions `at` and on.
template <class T>
void gather_row(Window<T> window, std::int64_t at, std::int64_t cells, T scale, T* HWY_RESTRICT to) {
  const Tag<T> d;
  if (at >= window.begin && at + cells * lanes<T> <= window.end) {
    const T* from = window.data + (at - window.begin);
    for (std::int64_t i = 0; i < cells; ++i) {
      hn::Store(hn::Mul(hn::LoadU(d, from + i * lanes<T>), splat(scale)), d, to + i * cell_size<T>);
    }
    return;
  }
  for (std::int64_t i = 0; i < cells; ++i) {
    hn::Store(hn::Mul(load_window(window, at + i * lanes<T>), splat(scale)), d, to + i * cell_size<T>);
  }
}

template <class T>
void forward(const FftTables<T>& tables, Window<T> re, Window<T> im, T scale, T* work, T* spectrum) {
  const FftPass<T>& last = tables.passes.back();
  for (int row = 0; row < last.radix; ++row) {
    T* to = work + row * last.pitch * cell_size<T>;
    gather_row(im, row * last.columns * lanes<T>, last.columns, scale, to);
    gather_row(re, row * last.columns * lanes<T>, last.columns, scale, to + lanes<T>);
  }
  forward_from(tables, tables.passes.size() - 1, work, 0, spectrum);
}

}  // namespace wavebench::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
