// A finished block that waits in the work area. The next transform streams it out a leaf at a time, just
// before it overwrites that leaf, so the stores drain behind its arithmetic and need no second work area.
#if defined(WAVEBENCH_CPU_HELD_BLOCK_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WAVEBENCH_CPU_HELD_BLOCK_INL_H_
#undef WAVEBENCH_CPU_HELD_BLOCK_INL_H_
#else
#define WAVEBENCH_CPU_HELD_BLOCK_INL_H_
#endif

#include <algorithm>

#include "cpu/kernels.h"
#include "cpu/shuffle-inl.h"

HWY_BEFORE_NAMESPACE();
namespace wavebench::cpu::HWY_NAMESPACE {

struct NothingHeld {
  HWY_INLINE NothingHeld from(std::int64_t /*points*/) const { return {}; }
  HWY_INLINE void stream_leaf(const void* /*cells*/) const {}
};

template <bool IsComplex, class T>
struct HeldBlock {
  T* output;
  std::int64_t kept;   ///< Points after the overlap.
  std::int64_t first;  ///< The output that its first point is: negative within the overlap.

  /// What is left after so many points.
  HWY_INLINE HeldBlock from(std::int64_t points) const { return {output, kept, first + points}; }

  /// Its first leaf, which lies at `cells`.
  HWY_INLINE void stream_leaf(const T* cells) const {
    if (first >= 0) {
      WAVEBENCH_UNROLL
      for (int j = 0; j < lanes<T>; j += batch) stream_cells(cells, j);
    } else {
      for (std::int64_t j = -first / lanes<T>; j < lanes<T>; j += batch) stream_cells(cells, j);
    }
  }

 private:
  // One cache line after another, as far as a leaf allows.
  static constexpr int batch = std::min<int>(lanes<T>, cache_line_bytes / sizeof(Vector<T>));

  HWY_INLINE void stream_cells(const T* cells, std::int64_t j) const {
    const Tag<T> d;
    const T* from = cells + j * cell_size<T>;
    const std::int64_t point = first + j * lanes<T>;
    if constexpr (IsComplex) {
      for (std::int64_t i = 0; i < batch; ++i) {
        const Cell<T> pairs = interleaved(load_cell(from + i * cell_size<T>));
        stream(pairs.re, output + 2 * point + i * cell_size<T>);
        stream(pairs.im, output + 2 * point + i * cell_size<T> + lanes<T>);
      }
    } else {
      for (std::int64_t part = 0; part < 2; ++part) {
        for (std::int64_t i = 0; i < batch; ++i) {
          stream(hn::Load(d, from + i * cell_size<T> + part * lanes<T>),
                 output + part * kept + point + i * lanes<T>);
        }
      }
    }
  }
};

template <class T, class Use>
HWY_INLINE void with_held_block(const FftTables<T>& tables, BlockOutput<T> output, const Use& use) {
  const std::int64_t kept = tables.points - output.overlap;
  if (output.is_complex) return use(HeldBlock<true, T>{output.values, kept, -output.overlap});
  use(HeldBlock<false, T>{output.values, kept, -output.overlap});
}

template <class T>
void stream_held(const FftTables<T>& tables, const T* work, BlockOutput<T> output) {
  const FftPass<T>& last = tables.passes.back();
  with_held_block(tables, output, [&](const auto& block) HWY_ATTR {
    for (std::int64_t row = 0; row < last.radix; ++row) {
      for (std::int64_t cell = 0; cell < last.columns; cell += lanes<T>) {
        block.from((row * last.columns + cell) * lanes<T>)
            .stream_leaf(work + (row * last.pitch + cell) * cell_size<T>);
      }
    }
  });
}

}  // namespace wavebench::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
